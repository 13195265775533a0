package speed

import (
	"crypto/rand"
	"fmt"
	"strings"
	"testing"
)

// copyOf gives a bank on a copy of a database, which is dropped when the benchmark ends.
func copyOf(b *testing.B, template string) *bank {
	b.Helper()
	name := "work_" + strings.ToLower(rand.Text())
	execute(b, rig.admin, "CREATE DATABASE "+name+" TEMPLATE "+template+" STRATEGY file_copy")
	b.Cleanup(func() { execute(b, rig.admin, "DROP DATABASE IF EXISTS "+name+" WITH (FORCE)") })
	k := newBank(b, rig.server.URL(name))
	k.name = name
	return k
}

// emptyBank has the schema, and no facts.
func emptyBank(b *testing.B) *bank {
	b.Helper()
	k := copyOf(b, "template0")
	k.run("runs")
	return k
}

// loaded gives a bank with the first n of the firstFiles in it. Each is imported once in a run, and
// copied from then on.
func (t traffic) loaded(b *testing.B, n int) *bank {
	b.Helper()
	if n == 0 {
		return emptyBank(b)
	}
	if !exists(b, t.template(n)) {
		k := t.loaded(b, n-1)
		k.load(t.firstFiles()[n-1])
		k.keepAs(t.template(n))
	}
	return copyOf(b, t.template(n))
}

// ready gives a bank with all the firstFiles in it, and no report.
func (t traffic) ready(b *testing.B) *bank {
	b.Helper()
	k := t.loaded(b, len(t.firstFiles()))
	k.settle()
	return k
}

func (t traffic) template(files int) string { return fmt.Sprintf("loaded_%s_%d", t, files) }

func exists(tb testing.TB, database string) bool {
	tb.Helper()
	return len(column[string](tb, rig.admin, "SELECT datname FROM pg_database WHERE datname = $1", database)) > 0
}

// keepAs ends the use of a bank, and makes its database a template, unless there is one already.
func (k *bank) keepAs(template string) {
	k.tb.Helper()
	if !exists(k.tb, template) {
		k.settle()
		execute(k.tb, rig.admin, "ALTER DATABASE "+k.name+" RENAME TO "+template)
	}
}
