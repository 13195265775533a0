package sql_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/url"
	"testing"
	"time"

	"github.com/lib/pq"
)

const lockSessions = "SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()"

func TestGivingUpOnABusyLockNeverWaitsForIt(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	_, release, err := b.DB.Lock(t.Context(), "report", func() { t.Error("a free lock was waited for") })
	check(t, err)
	for range 50 {
		ctx, giveUp := context.WithCancel(t.Context())
		if _, _, err := b.DB.Lock(ctx, "report", giveUp); !errors.Is(err, context.Canceled) {
			t.Fatalf("giving up gave %v", err)
		}
	}
	if waiting := b.column(lockSessions + " AND NOT granted"); len(waiting) > 0 {
		t.Errorf("sessions %v were left waiting", waiting)
	}
	release()
	if held := b.column(lockSessions); len(held) > 0 {
		t.Errorf("sessions %v went back to the pool with a lock", held)
	}
}

func TestALockWaitEndsThoughTheServerIsNeverTold(t *testing.T) {
	t.Parallel()
	holder := newBank(t)
	relayed, refuseNewConnections := relay(t, holder.url)
	waiter := openBank(t, relayed, testRules())
	_, release, err := holder.DB.Lock(t.Context(), "report", func() {})
	check(t, err)

	ctx, signal := context.WithCancel(t.Context())
	defer signal()
	ended := make(chan error, 1)
	go func() {
		_, _, err := waiter.DB.Lock(ctx, "report", func() {})
		ended <- err
	}()
	for len(holder.column(lockSessions+" AND NOT granted")) == 0 {
		select {
		case err := <-ended:
			t.Fatalf("it did not wait: %v", err)
		case <-time.After(time.Millisecond):
		}
	}
	refuseNewConnections() // a query is cancelled over a connection of its own
	signal()
	select {
	case err := <-ended:
		if !errors.Is(err, context.Canceled) {
			t.Errorf("the wait ended with %v", err)
		}
	case <-time.After(time.Minute):
		t.Error("the wait goes on for as long as the lock is held")
	}

	// The server now grants the lock to the abandoned session, which must let it go.
	release()
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	defer stop()
	_, release, err = holder.DB.Lock(ctx, "report", func() {})
	check(t, err)
	release()
}

// relay gives another URL for a test's database. Connections that are open outlast stopAccepting.
func relay(t *testing.T, databaseURL string) (relayed string, stopAccepting func()) {
	config := must(pq.NewConfig(databaseURL))
	front := must(net.Listen("tcp", "127.0.0.1:0"))
	stopAccepting = func() { front.Close() }
	t.Cleanup(stopAccepting)
	forward := func(to, from net.Conn) {
		defer to.Close()
		_, _ = io.Copy(to, from)
	}
	go func() {
		for {
			client, err := front.Accept()
			if err != nil {
				return
			}
			server := must(net.Dial("unix", fmt.Sprintf("%s/.s.PGSQL.%d", config.Host, config.Port)))
			go forward(client, server)
			go forward(server, client)
		}
	}()
	address := url.URL{Scheme: "postgres", User: url.User(config.User), Host: front.Addr().String(), Path: config.Database, RawQuery: "sslmode=disable"}
	return address.String(), stopAccepting
}
