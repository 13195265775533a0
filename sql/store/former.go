package store

import (
	"context"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// storedByPlaceholder finds the stored postings whose identity rests on the placeholder that one of
// these has for an id. It gives the identity by content of each, under which a file would add it again.
func storedByPlaceholder(ctx context.Context, w *dossier.Writer, postings []recon.Posting) (map[recon.Digest]recon.Digest, error) {
	var digests []string
	for i := range postings {
		if p := &postings[i]; p.PostingID != "" && !p.HasCoreID() {
			digests = append(digests, p.IdentityByID().String())
		}
	}
	if len(digests) == 0 {
		return nil, nil
	}
	identities := map[recon.Digest]recon.Digest{}
	var p recon.Posting
	return identities, w.Each(ctx, "postings_by_digest", pg.Columns{w.Scope, pg.Texts(digests)}, dossier.PostingColumns(&p), func() {
		identities[p.Digest] = p.Identity()
	})
}
