package storetest_test

import (
	"database/sql"
	"os"
	"strconv"
	"testing"

	"github.com/lib/pq"

	"payrecon/sql/storetest"
)

func TestMain(m *testing.M) { os.Exit(storetest.Main(m)) }

func open(t *testing.T, url string) *sql.DB {
	t.Helper()
	db, err := sql.Open("postgres", url)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	return db
}

func TestParallelTestsGetADatabaseEach(t *testing.T) {
	t.Parallel()
	for i := range 8 {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			if _, err := open(t, storetest.URL(t)).ExecContext(t.Context(), "CREATE TABLE mine ()"); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestDatabaseIsDroppedEvenWhileInUse(t *testing.T) {
	t.Parallel()
	var url string
	t.Run("leaves a connection open", func(inner *testing.T) {
		url = storetest.URL(inner)
		if err := open(t, url).PingContext(inner.Context()); err != nil {
			inner.Fatal(err)
		}
	})
	const noSuchDatabase = "3D000"
	if err := open(t, url).PingContext(t.Context()); pq.As(err, noSuchDatabase) == nil {
		t.Errorf("connecting after the test: %v, want no such database", err)
	}
}

func BenchmarkURL(b *testing.B) {
	storetest.URL(b) // start the server
	for b.Loop() {
		storetest.URL(b)
	}
}
