package sql_test

import (
	"strings"
	"testing"
	"time"

	"payrecon/recon"
)

func TestAVersionListsEveryActionThatBearsOnItsDays(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.onlyCountsMatched = true
	later := func(hours time.Duration) time.Time { return noon.AddDate(0, 0, 5).Add(hours * time.Hour) }
	log := func(at time.Time, action string) {
		check(t, b.DB.Log(t.Context(), recon.ManualAction{At: at, Actor: "operator", Action: action}))
	}
	listed := func(days recon.Range) (actions []string) {
		for _, a := range b.report(days).Actions {
			if !strings.HasPrefix(a.Action, "import ") {
				actions = append(actions, a.Action)
			}
		}
		return actions
	}
	b.admit(request(1))
	b.observe(1, recon.Observation{Kind: recon.Release, At: noon.AddDate(0, 0, -1), Actor: "operator"}, firstAttempt, takenAs(1))
	b.hear(accepted(1))
	b.post(debit(1))
	b.unposted(2)
	log(noon.Add(time.Hour), "pause")
	check(t, b.DB.LogAccess(t.Context(), recon.ManualAction{At: noon, Actor: "viewer", Action: "download"}))
	check(t, b.DB.LogAccess(t.Context(), recon.ManualAction{At: noon, Actor: "service", Action: recon.RoutineImport}))
	log(later(1), "resume")
	log(later(2), "change setting")
	b.report(lastDay)
	b.explain("PAY-2")
	b.report(lastDay)

	want := []string{"release", "pause", "change setting", "explain", "approve"}
	equal(t, "though another range listed them", listed(only(tuesday)), want)
	log(later(3), "dismiss")
	want = append(want, "dismiss")
	equal(t, "with what no report has listed", listed(only(tuesday)), want)
	equal(t, "and again in a rerun", listed(only(tuesday)), want)
	equal(t, "an earlier day", listed(only(tuesday-5)), []string{"change setting"})

	must(b.Retract(t.Context(), b.ledgerImport(0), "operator", "the wrong file", later(4)))
	b.report(lastDay)
	equal(t, "a day of a retracted file", listed(only(tuesday-1)), []string{"release", "change setting", "retract"})
}
