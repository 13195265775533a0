package sql_test

import (
	"strings"

	"payrecon/recon"
	"payrecon/sql/reports"
)

var (
	preparer = recon.Person{Name: "preparer", Role: recon.Preparer}
	approver = recon.Person{Name: "approver", Role: recon.Approver}
	reviewer = recon.Person{Name: "reviewer", Role: recon.Approver}
)

// unposted makes payments that the network accepted and the ledger lacks.
func (b *bank) unposted(numbers ...int) {
	b.t.Helper()
	for _, n := range numbers {
		b.send(n)
		b.hear(accepted(n))
	}
	b.post()
}

// nameless is a debit like any payment's that names none.
func nameless() recon.Posting { return recon.Posting{Date: tuesday, Account: "1111", Amount: -100_00} }

func (b *bank) exceptions(f reports.ExceptionFilter) (found []reports.Exception) {
	b.t.Helper()
	_, err := b.Reports.Exceptions(b.t.Context(), f, weekLater, func(e reports.Exception) { found = append(found, e) })
	check(b.t, err)
	return found
}

// open gives the open exceptions of some types, or of all, as a list shows them to a person.
func (b *bank) open(types ...recon.ExceptionType) (targets []reports.Target) {
	b.t.Helper()
	if len(types) == 0 {
		types = []recon.ExceptionType{""}
	}
	for _, kind := range types {
		for _, e := range b.exceptions(reports.ExceptionFilter{Status: recon.StatusOpen, Type: kind}) {
			targets = append(targets, reports.Target{ID: e.ID, Basis: e.Basis})
		}
	}
	return targets
}

func (b *bank) inspect(id string) reports.Inspection {
	b.t.Helper()
	found, err := b.Reports.Inspect(b.t.Context(), id, weekLater)
	if err != nil || len(found) != 1 {
		b.t.Fatalf("%s names %d items: %v", id, len(found), err)
	}
	return found[0]
}

// seen is an exception as its own page shows it.
func (b *bank) seen(id string) []reports.Target {
	b.t.Helper()
	record := b.inspect(id).Record
	return []reports.Target{{ID: record.ID, Basis: record.Basis}}
}

func (b *bank) history(id string) string {
	b.t.Helper()
	var kinds []string
	for _, moment := range b.inspect(id).History {
		kinds = append(kinds, moment.Kind)
	}
	return strings.Join(kinds, " ")
}

func ruling(by recon.Person, kind recon.DecisionKind, targets []reports.Target) reports.Ruling {
	r := reports.Ruling{By: by, Kind: kind, Targets: targets, Note: "checked"}
	if kind == recon.Explain {
		r.Code = "write_off"
	}
	return r
}

func (b *bank) refusals(r reports.Ruling) (refusals []recon.Refusal) {
	b.t.Helper()
	refused, err := b.Reports.Decide(b.t.Context(), r, weekLater)
	check(b.t, err)
	for _, refusal := range refused {
		refusals = append(refusals, refusal)
	}
	return refusals
}

// decide takes a decision that must be allowed.
func (b *bank) decide(by recon.Person, kind recon.DecisionKind, targets []reports.Target) {
	b.t.Helper()
	if refusals := b.refusals(ruling(by, kind, targets)); len(refusals) > 0 || len(targets) == 0 {
		b.t.Fatalf("%s of %d exceptions: %v", kind, len(targets), refusals)
	}
}

func (b *bank) explain(id string) {
	b.t.Helper()
	b.decide(preparer, recon.Explain, b.seen(id))
	b.decide(approver, recon.Approve, b.seen(id))
}
