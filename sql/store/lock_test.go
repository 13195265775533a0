package store_test

import (
	"context"
	"errors"
	"testing"
)

func TestGivingUpOnABusyLockNeverWaitsForIt(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	_, release, err := b.Lock(t.Context(), "report", func() { t.Error("a free lock was waited for") })
	check(t, err)
	for range 50 {
		ctx, giveUp := context.WithCancel(t.Context())
		if _, _, err := b.Lock(ctx, "report", giveUp); !errors.Is(err, context.Canceled) {
			t.Fatalf("giving up gave %v", err)
		}
	}
	release()
	if held := b.column("SELECT pid FROM pg_locks JOIN pg_database d ON d.oid = database WHERE locktype = 'advisory' AND datname = current_database()"); len(held) > 0 {
		t.Errorf("sessions %v went back to the pool with a lock", held)
	}
}
