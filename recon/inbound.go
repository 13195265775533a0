package recon

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// InboundCodesSetting is the setting that holds [InboundCodes].
const InboundCodesSetting = "ees.inbound_codes"

// Ignored is what a code means whose events count toward no status. No payment has it as its outcome.
const Ignored Outcome = "ignored"

// InboundCodes gives the meaning of inbound events' codes, such as CrPmt/Hold.
type InboundCodes map[string]Outcome

// assumedInbound stands in for the vendor's list, which has not been seen.
var assumedInbound = InboundCodes{"CrPmt/Acpt": Accepted, "CrPmt/Dlvr": Accepted, "CrPmt/Rej": Rejected, "CrPmt/Fail": Rejected}

// InForce adds the assumed codes that c does not override.
func (c InboundCodes) InForce() InboundCodes {
	all := maps.Clone(assumedInbound)
	maps.Copy(all, c)
	return all
}

// Check names the first entry that cannot be used.
func (c InboundCodes) Check() error {
	for _, code := range slices.Sorted(maps.Keys(c)) {
		actType, status, paired := strings.Cut(code, "/")
		if !paired || strings.ContainsAny(code, ",=[]") || actType != strings.TrimSpace(actType) || status != strings.TrimSpace(status) {
			return fmt.Errorf(`%s has the code %.60q: write PmtHubActType/PmtHubActStat, such as "CrPmt/Hold"`, InboundCodesSetting, code)
		}
		if !slices.Contains([]Outcome{Accepted, Pending, Rejected, Ignored}, c[code]) {
			return fmt.Errorf(`%s maps %q to %.60q: use "accepted", "pending", "rejected" or "ignored"`, InboundCodesSetting, code, c[code])
		}
	}
	return nil
}

// String is the form that reports record.
func (c InboundCodes) String() string {
	var pairs []string
	for _, code := range slices.Sorted(maps.Keys(c)) {
		pairs = append(pairs, code+"="+string(c[code]))
	}
	return strings.Join(pairs, ", ")
}

func parseInboundCodes(text string) (InboundCodes, error) {
	codes := InboundCodes{}
	for pair := range strings.SplitSeq(text, ", ") {
		if code, meaning, _ := strings.Cut(pair, "="); pair != "" {
			codes[code] = Outcome(meaning)
		}
	}
	return codes, codes.Check()
}

// of is empty for a code whose meaning is not known.
func (c InboundCodes) of(e *Event) Outcome {
	code := e.Code()
	return cmp.Or(c[code], assumedInbound[code])
}

func (e *Event) markedInbound() bool { return strings.EqualFold(e.Direction, "Inbound") }

// MayBeInbound reports an event that is inbound unless a transfer claims it. No outbound payment is known
// to have CrPmt/Acpt, so that needs no mark.
func (e *Event) MayBeInbound() bool {
	return e.markedInbound() || e.ActType == "CrPmt" && e.ActStatus == "Acpt"
}

// Ignores reports an inbound event that the settings set aside. It is kept, and is in no item.
func (r Rules) Ignores(e *Event) bool {
	return len(r.Reading.InboundCodes) > 0 && e.markedInbound() && r.Reading.InboundCodes.of(e) == Ignored
}

// IsInboundPayment reports a payment to one of the bank's customers.
func (it *Item) IsInboundPayment() bool { return it.network.inbound }

// StatedAmount is the first amount that the network gave. Unlike [Item.Amount], no posting changes it.
func (it *Item) StatedAmount() Cents { return FirstOf(it.network.amounts) }

// UnmappedCodes are those of an inbound payment's events whose meaning is not known.
func (it *Item) UnmappedCodes() []string {
	if !it.network.inbound {
		return nil
	}
	return it.network.unknownCodes
}

// inboundFunds says where the money of an inbound payment is.
func (it *Item) inboundFunds() Funds {
	switch outcome := it.Status.Outcome; {
	case outcome == Accepted:
		return Received
	case !outcome.Unpaid() || len(it.Postings) == 0:
		return Untouched
	case viewLedger(it).net > 0:
		return AwaitingReturn
	default:
		return Returned
	}
}

// inboundAdvice is the next step where that of the type speaks only of a payment that the bank sent.
func (v *Verdict) inboundAdvice() string {
	switch {
	case !v.network.inbound:
		return ""
	case v.Type == UnknownStatus:
		return fmt.Sprintf("Ask the vendor what the code means, and add it to %s.", InboundCodesSetting)
	case v.Type == OutcomeUnknown:
		return "Look the payment up in PayCenter, and ask the vendor to send its final event."
	default:
		return ""
	}
}
