package reports

import (
	"context"
	"fmt"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
)

// maxLinkTargets is small, since each return is looked up alone.
const maxLinkTargets = 100

// openReturns loads the targets of a decision about a link, which any identifier may name, and their original.
func (h *hearing) openReturns(ctx context.Context) error {
	if len(h.Targets) > maxLinkTargets {
		return recon.Refusal(fmt.Sprintf("that is %d returns: decide at most %d at once", len(h.Targets), maxLinkTargets))
	}
	h.keys, h.others = map[recon.ExceptionID]recon.ItemKey{}, map[recon.ExceptionID][]recon.ItemKey{}
	for _, target := range h.Targets {
		named, err := openNamed(ctx, h.Tx, h.into, string(target.ID))
		if err != nil {
			return err
		}
		// Where a return has its original's id, the basis tells which of them the person saw.
		items := itemsByKey(h.Rules.Group(h.into.Facts))
		for _, key := range named {
			if it := items[key]; len(named) == 1 || it != nil && it.ReturnStanding() != nil && it.ReturnStanding().Basis == target.Basis {
				h.keys[target.ID] = key
			}
		}
		if h.Kind == recon.ProposeLink && h.With != "" {
			if h.others[target.ID], err = openNamed(ctx, h.Tx, h.into, h.With); err != nil {
				return err
			}
		}
	}
	return nil
}

// decideLink completes a decision about a return's link. Without With, a proposal confirms the link that it has.
func (h *hearing) decideLink(target Target, d recon.Decision) (recon.Decision, [2]dossier.ID, recon.Refusal) {
	it := h.items[d.Item]
	if it == nil || it.ReturnStanding() == nil {
		return d, [2]dossier.ID{}, "that is not the id of one accepted payment"
	}
	if d.Payment = it.LinkSubject(d.Kind); d.Kind == recon.ProposeLink && h.With != "" {
		if d.Payment = ""; len(h.others[target.ID]) == 1 {
			d.Payment = h.others[target.ID][0]
		}
	}
	original := h.items[d.Payment]
	refusal := it.ForbidsLink(original, d, h.By)
	if refusal == "" && target.Basis != it.ReturnStanding().Basis {
		refusal = "it has changed since you saw it: look at it again"
	}
	if original == nil {
		original = it
	}
	return d, h.homes(it, original), refusal
}
