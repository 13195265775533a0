package recon

// NeedsLookup reports whether PayCenter should be asked about a transfer now. A receipt is wanted
// only to find postings, so once the ledger matches without it, it is not.
func (j Judge) NeedsLookup(it *Item) bool {
	return j.Now.Before(it.Status.LookUpUntil) && (it.namedByHeldEvent || it.Status.unchecked || it.mayBeTwoPayments() || j.Verdict(it).State != Matched)
}
