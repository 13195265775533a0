package demo

import (
	"maps"
	"slices"
	"time"

	"payrecon/fixtures/simulator"
)

const (
	// maxInbound keeps the simulator's books of a huge week within memory.
	maxInbound = 100_000
	// inboundBreaks is about how many inbound payments are posted wrong, in a week of any size.
	inboundBreaks = 3
)

// sentBreaks are what goes wrong with the payments that the bank sends, by the percent of the week that has passed.
// Most come early, so that the week shows their corrections too.
var sentBreaks = map[int]simulator.BreakType{
	5:  simulator.DuplicatePosting,
	20: simulator.AmountMismatch,
	35: simulator.MissingReversal,
	60: simulator.NotSent,
	80: simulator.AccountMismatch,
}

// recordBreaks are what only the networks' records show, likewise. Neither keeps the balance from being proved.
var recordBreaks = map[int]simulator.RecordBreak{
	12: simulator.LostInbound,
	45: simulator.Unsettled,
}

// Inbound is how many payments other banks send in the week, beside the returns.
func (o Options) Inbound() int { return min(2*o.Transfers, maxInbound) }

// story is an ordinary week: mostly inbound, with a handful of breaks, of which the core's team corrects some.
func (o Options) story(now func() time.Time) simulator.Config {
	config := simulator.Config{
		Seed: o.Seed, Now: now, Mix: simulator.RealMonth(), Breaks: spread(sentBreaks, o.Transfers), RecordBreaks: spread(recordBreaks, o.Transfers),
	}
	config.Mix.Misposted = min(0.02, inboundBreaks/float64(o.Inbound()))
	return config
}

// spread finds the business id at each percent of so many transfers.
func spread[T ~string](byPercent map[int]T, transfers int) map[string]T {
	byID := map[string]T{}
	for _, percent := range slices.Sorted(maps.Keys(byPercent)) {
		byID[simulator.BusinessID(1+transfers*percent/100)] = byPercent[percent]
	}
	return byID
}
