package pg

import (
	"context"
	"time"
)

// Server is what decides whether PostgreSQL keeps all that it has committed.
type Server struct {
	Version, Database     string
	Fsync, FullPageWrites bool
	// ReplicasLag says that there are replicas, and that a commit waits for none.
	ReplicasLag bool
}

// Server describes the database's server.
func (db *DB) Server(ctx context.Context) (Server, error) {
	var v Server
	err := db.Row(ctx, "describe_server", nil, Columns{&v.Version, &v.Database, &v.Fsync, &v.FullPageWrites, &v.ReplicasLag})
	return v, err
}

// MaxClockOffset is how far a host's clock may be from the database's.
const MaxClockOffset = 2 * time.Minute

// Horizon is the latest time that any host with a sound clock can have written by now.
func Horizon(now time.Time) time.Time { return now.Add(2 * MaxClockOffset) }

// ClockOffset tells how far clock is ahead of the database's at least, or behind if it is negative.
// A slow answer adds nothing to it.
func (db *DB) ClockOffset(ctx context.Context, clock func() time.Time) (time.Duration, error) {
	return View(ctx, db, func(t *Tx) (time.Duration, error) {
		var theirs time.Time
		asked := clock()
		err := t.Get(ctx, &theirs, "database_clock")
		return max(asked.Sub(theirs), 0) + min(clock().Sub(theirs), 0), err
	})
}
