package pg

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"hash/fnv"
	"time"

	"github.com/jmoiron/sqlx"
)

// lockCheckInterval bounds how long a process goes on after its lock's connection has been cut.
const lockCheckInterval = 2 * time.Second

// ErrLockLost ends the work of a process whose lock may now be another's.
var ErrLockLost = errors.New("the database connection that held this stage's lock was lost")

// ErrLockHeld answers a caller that does not wait for a lock.
var ErrLockHeld = errors.New("another process has the lock")

// LockKey names a lock that all institutions share.
func LockKey(name string) int64 {
	hash := fnv.New64a()
	hash.Write([]byte("payrecon/" + name))
	return int64(hash.Sum64())
}

// ScopedLockKey names a lock of this institution.
func (db *DB) ScopedLockKey(name string) int64 { return LockKey(fmt.Sprint(db.Scope, "/", name)) }

// StageLockKey names the lock that [DB.Lock] takes.
func (db *DB) StageLockKey(name string) int64 { return db.ScopedLockKey("stage/" + name) }

// Lock takes this institution's lock of the given name, for every host. If another process has
// it, Lock calls waiting and waits, or gives [ErrLockHeld] if waiting is nil. The context that it
// returns ends if the lock is lost.
func (db *DB) Lock(ctx context.Context, name string, waiting func()) (context.Context, func(), error) {
	return db.lockSession(ctx, db.StageLockKey(name), waiting)
}

// LockShared is Lock for something that several institutions may share, such as credentials.
func (db *DB) LockShared(ctx context.Context, name string, waiting func()) (context.Context, func(), error) {
	return db.lockSession(ctx, LockKey("shared/"+name), waiting)
}

func (db *DB) lockSession(ctx context.Context, key int64, waiting func()) (context.Context, func(), error) {
	conn, err := db.pool.Connx(ctx)
	if err != nil {
		return nil, nil, QueryName("lock").failed(err)
	}
	// Ending the session frees the lock whatever state it is in.
	end := func() { _ = conn.Raw(func(any) error { return driver.ErrBadConn }) }

	var free bool
	if err = db.checkOwnSession(ctx, conn); errors.Is(err, ErrSharedSessions) {
		end()
		return nil, nil, err
	}
	if err == nil {
		_, err = conn.ExecContext(ctx, QueryName("prepare_lock_session").SQL())
	}
	if err == nil {
		err = conn.GetContext(ctx, &free, QueryName("try_lock_session").SQL(), key)
	}
	if err == nil && !free && waiting == nil {
		err = ErrLockHeld
	} else if err == nil && !free {
		waiting()
		err = ctx.Err() // waiting may give up, and then no wait must begin on the server
	}
	if err != nil {
		end()
	} else if !free {
		err = awaitLock(ctx, conn, key, end)
	}
	if err != nil {
		return nil, nil, QueryName("lock").failed(err)
	}

	held, cancel := context.WithCancelCause(ctx)
	released, ended := make(chan struct{}), make(chan struct{})
	// The lock outlives ctx, because requests in flight finish after a signal.
	within := func(work func(context.Context) error) error {
		bounded, stop := context.WithTimeout(context.WithoutCancel(ctx), connectTimeout)
		defer stop()
		return work(bounded)
	}
	go func() {
		defer close(ended)
		defer end()
		for {
			select {
			case <-released:
				// A session that is surely unlocked goes back to the pool: a new one starts with cold caches.
				_ = within(func(ctx context.Context) error {
					if _, err := conn.ExecContext(ctx, QueryName("unlock_session").SQL()); err != nil {
						return err
					}
					return conn.Close()
				})
				return
			case <-time.After(lockCheckInterval):
				if within(conn.PingContext) != nil {
					cancel(ErrLockLost)
					return
				}
			}
		}
	}()
	return held, func() { close(released); <-ended; cancel(nil) }, nil
}

// awaitLock returns as soon as ctx ends. The driver only asks the server to cancel, and that request
// can be lost or overtake the query, which then waits on until the lock is free. If the wait fails,
// end is called once the query is over.
func awaitLock(ctx context.Context, conn *sqlx.Conn, key int64, end func()) error {
	var err error
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		_, err = conn.ExecContext(ctx, QueryName("lock_session").SQL(), key)
	}()
	select {
	case <-answered:
		if err != nil {
			end()
		}
		return err
	case <-ctx.Done():
		go func() { <-answered; end() }()
		return ctx.Err()
	}
}

// ErrBusy means that another writer, such as an import, has the lock. Nothing was stored.
var ErrBusy = errors.New("another process is writing to the database")

// ErrImporting is an [ErrBusy] that lasts until an import has ended.
var ErrImporting = fmt.Errorf("%w: an import that bears on this payment", ErrBusy)

// writerPatience is how long a writer that may give [ErrBusy] waits for a lock.
const writerPatience = "1s"

// Hold takes a lock until the transaction ends.
func (t *Tx) Hold(ctx context.Context, key int64) error { return t.Exec(ctx, "lock_transaction", key) }

// WaitBriefly has the rest of the transaction fail rather than wait long for a lock.
func (t *Tx) WaitBriefly(ctx context.Context) error {
	return t.Exec(ctx, "wait_briefly", writerPatience)
}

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
