package recon_test

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func TestCustody(t *testing.T) {
	here := recon.Whereabouts{"1 2 3", "5432", noon}
	restored, moved, restarted, unused := here, here, here, here
	restored.Origin, moved.Place, restarted.Started, unused.Started = "1 9 9", "5433", noon.Add(time.Hour), time.Time{}
	for name, c := range map[string]struct {
		recon.Custody
		want string
	}{
		"nothing has changed":           {recon.Custody{here, here, recon.MarkHeld}, ""},
		"a new host":                    {recon.Custody{here, here, recon.NoMark}, ""},
		"the first dispatch":            {recon.Custody{unused, restarted, recon.NoMark}, ""},
		"a failover that lost nothing":  {recon.Custody{here, moved, recon.MarkHeld}, ""},
		"a restore that lost nothing":   {recon.Custody{here, restored, recon.MarkHeld}, "copy"},
		"a copy before the first send":  {recon.Custody{unused, restored, recon.NoMark}, "copy"},
		"a clone before the first send": {recon.Custody{unused, moved, recon.NoMark}, "no mark"},
		"a rollback":                    {recon.Custody{here, here, recon.MarkLost}, "rolled back"},
		"a failover without a mark":     {recon.Custody{here, restarted, recon.NoMark}, "no mark"},
	} {
		if got := c.Doubt(); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
