package pg

import (
	"context"
	"errors"

	"github.com/jmoiron/sqlx"
)

// ErrSharedSessions means that a session lock would keep nobody out.
var ErrSharedSessions = errors.New("the database URL leads to a pooler in transaction or statement mode, which would let stages overlap: " +
	"connect to PostgreSQL itself, or set the pooler's pool_mode to session")

// sharingProbes is the order in which our connection (true) and another are asked. Each follows
// both itself and the other, and often enough that a busy pooler's chance choices hide nothing.
var sharingProbes = []bool{true, false, false, true, true, false, false, true, true, false, true}

// checkOwnSession makes sure that conn has a server session to itself. Asking it twice would not
// do, since an idle pooler hands out the same session again. But then it also hands it to our other
// connection, and one that takes its sessions in turn gives conn another.
func (db *DB) checkOwnSession(ctx context.Context, conn *sqlx.Conn) error {
	query := QueryName("session_process").SQL()
	var first, process int
	if err := conn.GetContext(ctx, &first, query); err != nil {
		return err
	}
	for _, ours := range sharingProbes {
		ask := db.pool.GetContext
		if ours {
			ask = conn.GetContext
		}
		if err := ask(ctx, &process, query); err != nil {
			return err
		}
		if ours != (process == first) {
			return ErrSharedSessions
		}
	}
	return nil
}
