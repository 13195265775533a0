package sql_test

import (
	"errors"
	"sync"
	"testing"

	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/storetest"
)

func named(environment string) func(*recon.Rules) {
	return func(r *recon.Rules) { r.Institution.Environment = environment }
}

func (b *bank) environmentRefusal() string { return must(b.Custody.EnvironmentRefusal(b.t.Context())) }

func TestOfSpellingsThatRaceOneIsRegistered(t *testing.T) {
	t.Parallel()
	b := openBank(t, storetest.URL(t), testRules())
	// Holding the table lets each process look for its name, and none add it.
	gate := must(b.db.BeginTx(t.Context(), nil))
	must(gate.ExecContext(t.Context(), "LOCK payrecon.scope IN SHARE MODE"))
	spellings := []string{"uat", "UAT", "Uat"}
	refusals := make(chan error, len(spellings))
	var processes sync.WaitGroup
	for _, spelling := range spellings {
		processes.Go(func() {
			rules := testRules()
			named(spelling)(&rules)
			if s, err := pg.Open(t.Context(), b.url, rules); err != nil {
				refusals <- err
			} else {
				s.Close()
			}
		})
	}
	for waiting := 0; waiting+len(refusals) < len(spellings); {
		waiting = len(b.column("SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock' AND xact_start < query_start"))
	}
	check(t, gate.Rollback())
	processes.Wait()
	close(refusals)
	equal(t, "registered", len(b.column("SELECT id FROM payrecon.scope WHERE environment ILIKE 'uat'")), 1)
	for err := range refusals {
		equal(t, "refused for its spelling", errors.Is(err, pg.ErrOtherSpelling), true)
	}
	b.with(func(r *recon.Rules) {
		r.Institution = recon.Institution{RoutingNumber: "011000015", Environment: "Sandbox"}
	})
}

func TestTwoStoredSpellingsOpenButNeverBothPay(t *testing.T) {
	t.Parallel()
	first := newBank(t)
	first.send(1)
	first.exec("INSERT INTO payrecon.scope (routing_number, environment) VALUES ('123456780', 'Sandbox')")
	second := first.with(func(r *recon.Rules) { r.Institution.Environment, r.Reading.ProdEnv = "Sandbox", "UAT" })
	mentions(t, first.environmentRefusal(), "differ only by case")
	mentions(t, first.environmentRefusal(), "payrecon database retire 123456780 Sandbox")
	mentions(t, second.environmentRefusal(), "differ only by case")
	mentions(t, second.environmentRefusal(), "payrecon database retire 123456780 sandbox")

	check(t, second.Custody.Retire(t.Context(), first.DB.Rules.Institution, "operator", "renamed", noon))
	mentions(t, first.environmentRefusal(), "is retired")
	mentions(t, first.environmentRefusal(), "payrecon database reinstate 123456780 sandbox")
	second.admit(request(2))
	equal(t, "with a new payment", second.environmentRefusal(), "")
	second.admit(request(1))
	mentions(t, second.environmentRefusal(), `["PAY-1"]`)
	mentions(t, second.environmentRefusal(), "payrecon transfers cancel")
	second.observe(1, recon.Observation{Kind: recon.Cancel, At: noon, Actor: "operator", Note: "paid already"})
	equal(t, "once that is cancelled", second.environmentRefusal(), "")
}

func TestEnvironmentsThatReadTheSameEventsDoNotSend(t *testing.T) {
	t.Parallel()
	ours := newBank(t)
	equal(t, "alone", ours.environmentRefusal(), "")
	other := ours.with(named("uat"))
	mentions(t, ours.environmentRefusal(), "sandbox of 123456780 and uat of 123456780 read the same events")
	mentions(t, ours.environmentRefusal(), "ees.prod_env")
	mentions(t, other.environmentRefusal(), "read the same events")

	uat := other.DB.Rules.Institution
	check(t, ours.Custody.Retire(t.Context(), uat, "operator", "a mistake", noon))
	equal(t, "once it is retired", ours.environmentRefusal(), "")
	mentions(t, ours.Custody.Retire(t.Context(), uat, "operator", "a mistake", noon), "retired already")
	check(t, other.Custody.Reinstate(t.Context(), uat, "operator", "no mistake", noon))
	mentions(t, ours.environmentRefusal(), "read the same events")

	other = other.with(func(r *recon.Rules) { r.Reading.ProdEnv = "UAT" })
	equal(t, "with events of its own", ours.environmentRefusal()+other.environmentRefusal(), "")
	mentions(t, ours.Custody.Retire(t.Context(), uat, "operator", "a mistake", noon), "is no environment that reads the events")
	equal(t, "audited", ours.column("SELECT action || ' ' || subject FROM payrecon.audit WHERE subject LIKE 'environment%' ORDER BY id"),
		[]string{"retire environment uat of 123456780", "reinstate environment uat of 123456780"})
}
