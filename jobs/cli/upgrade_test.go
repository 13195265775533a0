package cli

import (
	"context"
	"database/sql"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"payrecon/jobs"
	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/reports"
	"payrecon/sql/users"
)

const releasesDir = "../../fixtures/releases"

var keepRelease = flag.String("keep-release", "", "write this build's database and output into this `folder` of fixtures/releases")

// TestUpgrade opens what each release left in fixtures/releases. Its scripts find one in $RELEASE, with its $NUMBER, and can:
//
//	restore FILE                loads a dump into the script's database
//	keep FILE NAME              copies a file into $RELEASE, without what differs from run to run
//	finance decides             has two people explain one exception, and sign the latest version
//	finance signs-in            checks the password of one of them
func TestUpgrade(t *testing.T) {
	t.Parallel()
	releases, err := filepath.Glob(filepath.Join(releasesDir, "*", "database.sql"))
	script := "testdata/upgrade/open.txtar"
	if *keepRelease != "" {
		releases, script = []string{filepath.Join(releasesDir, *keepRelease, "database.sql")}, "testdata/upgrade/keep.txtar"
	}
	if err != nil || len(releases) == 0 {
		t.Fatalf("no release in %s: %v", releasesDir, err)
	}
	commands := scriptCommands()
	commands["restore"], commands["keep"], commands["finance"] = positive(restore), positive(keep), positive(runFinance)
	for _, dump := range releases {
		t.Run(filepath.Base(filepath.Dir(dump)), func(t *testing.T) {
			t.Parallel()
			number := filepath.Base(filepath.Dir(dump))
			is := func(condition string) (bool, error) { return condition == "release"+number, nil }
			testscript.Run(t, testscript.Params{Files: []string{script}, Cmds: commands, Condition: is, Setup: func(env *testscript.Env) error {
				release, err := filepath.Abs(filepath.Dir(dump))
				if err != nil {
					return err
				}
				env.Setenv("RELEASE", release)
				env.Setenv("NUMBER", number)
				return setUp(env)
			}})
		})
	}
}

func restore(ts *testscript.TestScript, args []string) {
	db, err := sql.Open("postgres", worldOf(ts).databaseURL)
	ts.Check(err)
	defer db.Close()
	_, err = db.ExecContext(context.Background(), "DROP SCHEMA payrecon CASCADE;"+ts.ReadFile(args[0]))
	ts.Check(err)
}

// unkept are the lines of a dump that only psql or a newer server reads, and those of a report that
// say when and by what it was made.
var unkept = regexp.MustCompile(`(?m)^(\\(un)?restrict |SET transaction_timeout |  "(issued_at|program)": ).*\n`)

func keep(ts *testscript.TestScript, args []string) {
	text := unkept.ReplaceAllString(ts.ReadFile(args[0]), "")
	ts.Check(os.WriteFile(filepath.Join(ts.Getenv("RELEASE"), args[1]), []byte(text), 0o600))
}

const financePassword = "a password of this fixture"

// runFinance does what only the pages can.
func runFinance(ts *testscript.TestScript, args []string) {
	ctx, w := context.Background(), worldOf(ts)
	settings, err := app.Load(ts.MkAbs("payrecon.toml"))
	ts.Check(err)
	db, err := pg.Open(ctx, w.databaseURL, settings.Rules())
	ts.Check(err)
	var s jobs.Jobs
	s.Use(db)
	defer s.DB.Close()
	preparer, approver := recon.Person{Name: "preparer", Role: recon.Preparer}, recon.Person{Name: "approver", Role: recon.Approver}
	if args[0] == "signs-in" {
		_, err := s.Users.Authenticate(ctx, string(approver.Name), financePassword, "127.0.0.1", w.clock.now())
		ts.Check(err)
		return
	}
	for _, p := range []recon.Person{preparer, approver} {
		ts.Check(s.Users.AddUser(ctx, users.UserChange{Name: string(p.Name), By: "operator", At: w.clock.now()}, p.Role, financePassword))
	}
	latest, err := s.Reports.List(ctx, reports.Filter{Limit: 1})
	ts.Check(err)
	for _, p := range []recon.Person{preparer, approver} {
		ts.Check(s.Reports.Sign(ctx, latest[0].Version, p, w.clock.now()))
	}
	for _, ruling := range []reports.Ruling{
		{By: preparer, Kind: recon.Explain, Code: "corrected_in_core", Note: "the second debit was reversed"},
		{By: approver, Kind: recon.Approve},
	} {
		_, err := s.Reports.Exceptions(ctx, reports.ExceptionFilter{Type: recon.DuplicatePosting, Limit: 1}, w.clock.now(), func(e reports.Exception) {
			ruling.Targets = append(ruling.Targets, reports.Target{ID: e.ID, Basis: e.Basis})
		})
		ts.Check(err)
		refused, err := s.Reports.Decide(ctx, ruling, w.clock.now())
		if err != nil || len(refused) > 0 || len(ruling.Targets) == 0 {
			ts.Fatalf("%s of %v: %v %v", ruling.Kind, ruling.Targets, refused, err)
		}
	}
}
