package recon

import (
	"strings"
	"testing"
	"time"
)

func TestCustody(t *testing.T) {
	here := Whereabouts{"1 2 3", "5432", noon}
	restored, moved, restarted, unused := here, here, here, here
	restored.Origin, moved.Place, restarted.Started, unused.Started = "1 9 9", "5433", noon.Add(time.Hour), time.Time{}
	for name, c := range map[string]struct {
		Custody
		want string
	}{
		"nothing has changed":           {Custody{here, here, MarkHeld}, ""},
		"a new host":                    {Custody{here, here, NoMark}, ""},
		"the first dispatch":            {Custody{unused, restarted, NoMark}, ""},
		"a failover that lost nothing":  {Custody{here, moved, MarkHeld}, ""},
		"a restore that lost nothing":   {Custody{here, restored, MarkHeld}, "copy"},
		"a copy before the first send":  {Custody{unused, restored, NoMark}, "copy"},
		"a clone before the first send": {Custody{unused, moved, NoMark}, "no mark"},
		"a rollback":                    {Custody{here, here, MarkLost}, "rolled back"},
		"a failover without a mark":     {Custody{here, restarted, NoMark}, "no mark"},
	} {
		if got := c.Doubt(); !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}
