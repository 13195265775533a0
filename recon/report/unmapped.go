package report

import (
	"fmt"
	"slices"
	"strings"

	"payrecon/recon"
)

// UnmappedCode is an inbound code with no known meaning, and how many open exceptions have it.
type UnmappedCode struct {
	Code     string `json:"code"`
	Payments int    `json:"payments"`
	// Setting is where its meaning goes.
	Setting string `json:"setting"`
}

// UnmappedCodes are in order of code.
type UnmappedCodes []UnmappedCode

func (list *UnmappedCodes) count(v *recon.Verdict) {
	for _, code := range v.UnmappedCodes() {
		at, found := slices.BinarySearchFunc(*list, code, func(c UnmappedCode, code string) int { return strings.Compare(c.Code, code) })
		if !found {
			*list = slices.Insert(*list, at, UnmappedCode{Code: code, Setting: recon.InboundCodesSetting})
		}
		(*list)[at].Payments++
	}
}

// Sentences has one for each code.
func (list UnmappedCodes) Sentences() []string {
	sentences := make([]string, len(list))
	for i, c := range list {
		sentences[i] = fmt.Sprintf("The inbound code %.60q, on %s, has no known meaning: add it to %s.", c.Code, recon.Quantity(c.Payments, "payment"), c.Setting)
	}
	return sentences
}

// refine keeps a flood of inbound codes from being blamed on the API that sends payments.
func (list UnmappedCodes) refine(cause *LikelyCause, unknown recon.Total) *LikelyCause {
	inbound := 0
	for _, c := range list {
		inbound += c.Payments
	}
	if cause == nil || 2*inbound <= unknown.Count || !strings.Contains(cause.Text, recon.UnknownStatus.Title()) {
		return cause
	}
	return &LikelyCause{"Most items are inbound payments with a code that has no known meaning.", recon.InboundCodesSetting}
}
