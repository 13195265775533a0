package recon

import "slices"

// gist is what the network's word on a payment comes to. A lookup that leaves it as it was says nothing new.
type gist struct {
	accepted, unpaid bool
	acceptances      int
	otherAmount      Cents
	otherAccount     Account
}

func (it *Item) gist(v *networkView) gist {
	otherAccount, _ := v.otherAccount(it.accounts())
	return gist{v.says(Accepted), v.says(Rejected) || v.says(Failed), len(v.acceptances), v.otherAmount(it.Amount()), otherAccount}
}

// learnsFrom reports whether some of a transfer's observations change its gist.
func (r Rules) learnsFrom(it *Item, some func(Observation) bool) bool {
	if it.Transfer == nil || !slices.ContainsFunc(it.Transfer.Observations, some) {
		return false
	}
	without, transfer := *it, *it.Transfer
	transfer.Observations = slices.DeleteFunc(slices.Clone(transfer.Observations), some)
	without.Transfer = &transfer
	return it.gist(new(r.viewNetwork(&without))) != it.gist(&it.network)
}
