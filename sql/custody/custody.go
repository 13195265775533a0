// Package custody says whether payments may leave from this database: it is not paused, is no copy,
// has lost nothing, and shares its payments with no other environment.
package custody

import (
	"context"
	"embed"
	"time"

	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store guards one institution's sending.
type Store struct {
	db *pg.DB
	// markPath is the file with this host's mark of its last attempt, if it may send.
	markPath string
}

// New guards db. It lets nothing leave until [Store.KeepMarkIn] is called.
func New(db *pg.DB) *Store { return &Store{db: db} }

// Passage takes one transaction's attempts through the gate. It holds this host's mark from then until it is closed.
type Passage struct {
	store *Store
	mark  *markFile
}

// NewPassage holds nothing yet.
func (s *Store) NewPassage() *Passage { return &Passage{s, &markFile{}} }

// Pass has the transaction that stores attempts store their mark too, unless it returns a pause.
func (p *Passage) Pass(ctx context.Context, t *pg.Tx, now time.Time) (Pause, error) {
	mark, err := p.store.takeMark(ctx)
	if err != nil {
		return Pause{}, err
	}
	p.mark = mark
	g, err := lockGate(ctx, t, mark)
	if err != nil {
		return Pause{}, err
	}
	return g.pause(), vouch(ctx, t, g, mark, now)
}

// WriteMark comes after the commit, and before any request leaves.
func (p *Passage) WriteMark() error { return p.mark.write() }

// Close frees the mark.
func (p *Passage) Close() { p.mark.close() }
