package recon_test

import (
	"testing"

	"payrecon/recon"
)

func TestEachStepInAnExceptionsLifeHasItsName(t *testing.T) {
	open := recon.ExceptionState{Status: recon.StatusOpen, Fingerprint: "a"}
	altered := recon.ExceptionState{Status: recon.StatusOpen, Fingerprint: "b"}
	explained := recon.ExceptionState{Status: recon.StatusExplained, Fingerprint: "a"}
	for step, want := range map[[2]recon.ExceptionState]string{
		{{}, open}: "opened", {{}, explained}: "opened", {open, open}: "", {open, altered}: "changed",
		{open, explained}: "explained", {explained, open}: "reopened", {{Status: recon.StatusCleared, Fingerprint: "a"}, open}: "reopened",
	} {
		if got := step[0].Then(step[1]); got != want {
			t.Errorf("%v: got %q, want %q", step, got, want)
		}
	}
}
