package report

import (
	"fmt"
	"strings"

	"payrecon/recon"
)

// What a pack shows, in the words of its index, its balance sheet and the command.

// Signing says who answers for the days, in a sentence for each state that any is in.
func (p *Pack) Signing() (lines []string) {
	for _, state := range DayStates() {
		if days := p.DaysIn(state); len(days) > 0 {
			lines = append(lines, fmt.Sprintf("%s: %d of %s (%s).", state.Label(), len(days), recon.Quantity(len(p.Days), "day"), days))
		}
	}
	return lines
}

// Cautions name the days whose final version does not tell all, or is not clean.
func (p *Pack) Cautions() (lines []string) {
	add := func(label string, applies func(PackDay) bool) {
		if days := p.DaysWhere(func(d PackDay) bool { return d.Final != nil && applies(d) }); len(days) > 0 {
			lines = append(lines, fmt.Sprintf("%s: %s.", label, days))
		}
	}
	add("The final version is incomplete, or does not add up", func(d PackDay) bool { return d.Final.Standing.Unsound() })
	add("The final version is out of date", func(d PackDay) bool { return d.Final.SignOff.OutOfDate() })
	add("The final version has open exceptions, or is otherwise not clean", func(d PackDay) bool { return !d.Final.Standing.Clean() })
	add("The final version did not make all three checks in full", func(d PackDay) bool { return !d.Final.Standing.WhollyChecked })
	add("A later version than the signed one is in the pack too, and may show more", func(d PackDay) bool { return d.Final != d.Latest })
	return lines
}

// AsReport has the days' balances as one report of them all would, and nothing else.
func (p *Pack) AsReport() Report {
	return Report{Range: p.Range, Balances: p.Balances, BalanceGaps: p.BalanceGaps}
}

// Proving says how far the balances are proved, and why not further.
func (p *Pack) Proving() (lines []string) {
	if len(p.Balances) == 0 {
		lines = append(lines, "There is no balance proof for any of these days.")
	}
	for _, closing := range p.AsReport().ClosingBalances() {
		lines = append(lines, p.railProof(closing))
	}
	for _, gap := range p.BalanceGaps {
		lines = append(lines, gap.String())
	}
	if len(p.Untried) > 0 {
		lines = append(lines, fmt.Sprintf("No balance is proved for %s: the final version was issued before payrecon checked balances.", p.Untried))
	}
	if days := p.DaysIn(DayNoReport); len(days) > 0 && len(lines) > 0 {
		lines = append(lines, fmt.Sprintf("No balance is proved for %s, which no report gives.", days))
	}
	return lines
}

func (p *Pack) railProof(closing Balance) string {
	differing, tried := recon.Days{}, 0
	for _, b := range p.Balances {
		if b.Rail != closing.Rail {
			continue
		}
		if tried++; !b.Proved() {
			differing[b.Date] = true
		}
	}
	text := []string{fmt.Sprintf("The %s balance was checked on %s. On %s the network had %s and the books %s, with %s of reconciling items and a difference of %s.",
		closing.Rail, recon.Quantity(tried, "day"), closing.Date, closing.Network.Dollars(), closing.Books.Dollars(), closing.Reconciling.Dollars(), closing.Difference.Dollars())}
	for _, kind := range []recon.ReconcilingKind{recon.OpenException, recon.AgreedDifference} {
		if group := closing.Group(kind); group.Count > 0 {
			text = append(text, fmt.Sprintf("%s among those items: %s, for %s.", kind.Label(), recon.Number(group.Count), group.Amount.Dollars()))
		}
	}
	if len(differing) > 0 {
		text = append(text, fmt.Sprintf("It is NOT PROVED for %s, where a difference stood.", differing))
	}
	return strings.Join(text, " ")
}
