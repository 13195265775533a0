package reports

import (
	"context"
	"slices"

	"payrecon/recon"
	"payrecon/sql/internal/dossier"
	"payrecon/sql/pg"
)

// AwaitedLinks lists the links between returns that await people: the proposed ones, and then the inferred.
func (s *Store) AwaitedLinks(ctx context.Context) ([]recon.AwaitedLink, error) {
	return s.awaitedLinks(ctx, true)
}

// ProposedLinks lists only those that await a second person, which are few.
func (s *Store) ProposedLinks(ctx context.Context) ([]recon.AwaitedLink, error) {
	links, err := s.awaitedLinks(ctx, false)
	return slices.DeleteFunc(links, func(l recon.AwaitedLink) bool { return l.Proposal == nil }), err
}

func (s *Store) awaitedLinks(ctx context.Context, inferred bool) ([]recon.AwaitedLink, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (links []recon.AwaitedLink, err error) {
		homes, err := pg.List[dossier.ID](ctx, t.DB, "dossiers_of_awaited_links", t.Scope, inferred)
		if err != nil {
			return nil, err
		}
		if err := t.PlanByIndex(ctx); err != nil {
			return nil, err
		}
		for chunk := range slices.Chunk(homes, judgedAtOnce) {
			d, err := dossier.Load(ctx, t, chunk)
			if err != nil {
				return nil, err
			}
			links = append(links, recon.AwaitedLinks(t.Rules.Group(d.Facts))...)
		}
		for _, link := range links {
			if link.Proposal != nil {
				link.Proposal.At = link.Proposal.At.In(t.Rules.Zone)
			}
		}
		recon.SortAwaitedLinks(links)
		return links, nil
	})
}
