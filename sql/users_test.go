package sql_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/users"
)

const goodPassword = "caf\u00e9 by the branch"

var signInTime = time.Date(2026, 5, 28, 13, 0, 0, 0, time.UTC)

func userNamed(name string) users.UserChange {
	return users.UserChange{Name: name, By: "operator", At: signInTime}
}

func TestEverySpellingOfANameIsOneUser(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	check(t, b.Users.AddUser(t.Context(), userNamed(" Head  Teller "), recon.Preparer, goodPassword))
	for _, name := range []string{"head teller", "HeadTeller", "head.teller@bank.example", "Héad\u00a0Teller", "ｈｅａｄ_teller"} {
		mentions(t, b.Users.AddUser(t.Context(), userNamed(name), recon.Approver, goodPassword), "already a user Head Teller")
	}
	for _, name := range []string{"", "--", "@bank.example", "teller (again)", "tel\u200bler", "tel\x00ler", "\xffx", strings.Repeat("x", 65)} {
		mentions(t, b.Users.AddUser(t.Context(), userNamed(name), recon.Approver, goodPassword), "is not a name")
	}
	mentions(t, b.Users.AddUser(t.Context(), userNamed("other"), "admin", goodPassword), "is not a role")
	mentions(t, b.Users.AddUser(t.Context(), userNamed("other"), recon.Viewer, "short"), "has 5 characters: use 12 to 256")
	mentions(t, b.Users.SetDisabled(t.Context(), userNamed("other"), true), `there is no user "other"`)

	must(b.Users.Identify(t.Context(), users.Identity{Issuer: "https://provider.example", Subject: "1", Name: "Auditor@bank.example", Role: recon.Viewer}))
	mentions(t, b.Users.SetPassword(t.Context(), userNamed("auditor"), goodPassword), "only single sign-on")
	check(t, b.Users.AddUser(t.Context(), userNamed("audi tor"), recon.Viewer, goodPassword))
	equal(t, "names", b.column("SELECT name FROM payrecon.person ORDER BY key"), []string{"Auditor", "Head Teller"})
	equal(t, "audited", b.column("SELECT action || ' ' || subject FROM payrecon.audit ORDER BY id"), []string{"add user Head Teller", "add user Auditor"})
}

func TestNoSecretIsStoredAndASignInCannotOutliveItsPassword(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	check(t, b.Users.AddUser(t.Context(), userNamed("viewer"), recon.Viewer, goodPassword))
	login := must(b.Users.Authenticate(t.Context(), "viewer", "cafe\u0301 by the branch", "192.0.2.1", signInTime))
	token := must(b.Users.StartSession(t.Context(), login, signInTime, time.Hour))
	equal(t, "who", must(b.Users.Session(t.Context(), token, signInTime)).Person, recon.Person{Name: "viewer", Role: recon.Viewer})
	stored := fmt.Sprint(b.column("SELECT p::text FROM payrecon.person p UNION ALL SELECT encode(token_sha256, 'escape') FROM payrecon.person_session"))
	if strings.Contains(stored, "branch") || strings.Contains(stored, token) || !strings.Contains(stored, "argon2id") {
		t.Error(stored)
	}

	check(t, b.Users.SetPassword(t.Context(), userNamed("viewer"), "quite another password"))
	late := must(b.Users.StartSession(t.Context(), login, signInTime, time.Hour))
	equal(t, "the session of a password checked before it changed", must(b.Users.Session(t.Context(), late, signInTime)), nil)
	must(b.Users.StartSession(t.Context(), login, signInTime.Add(time.Hour), time.Hour))
	equal(t, "sessions kept", b.column("SELECT count(*) FROM payrecon.person_session"), []string{"1"})
}

func TestTriesAreLimitedForANameAndForAnAddress(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	check(t, b.Users.AddUser(t.Context(), userNamed("viewer"), recon.Viewer, goodPassword))
	try := func(name, password, address string) error {
		_, err := b.Users.Authenticate(t.Context(), name, password, address, signInTime)
		return err
	}
	results := make([]error, 100)
	var together sync.WaitGroup
	for i := range results {
		together.Go(func() { results[i] = try("viewer", "a wrong password", "192.0.2.1") })
	}
	together.Wait()
	counts := map[string]int{}
	for _, err := range results {
		counts[fmt.Sprint(err)]++
	}
	equal(t, "results", counts, map[string]int{"the name or the password is wrong": 10, string(users.ErrThrottled): 90})

	check(t, b.Users.SetDisabled(t.Context(), userNamed("viewer"), false))
	if err := try("viewer", goodPassword, "192.0.2.1"); !errors.Is(err, users.ErrThrottled) {
		t.Errorf("from the same address: %v", err)
	}
	for range 11 {
		check(t, try("viewer", goodPassword, "192.0.2.2"))
	}
}
