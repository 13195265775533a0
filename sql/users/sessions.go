package users

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Wrong passwords are limited for each name, whether or not it exists, and for each address.
const (
	triesWindow     = 15 * time.Minute
	triesPerName    = 10
	triesPerAddress = 100
)

// Why a sign-in fails. The first two say nothing of which names exist.
const (
	errWrongPassword recon.Refusal = "the name or the password is wrong"
	ErrThrottled     recon.Refusal = "too many wrong passwords: try again in 15 minutes"
	errDisabled      recon.Refusal = "your account is disabled"
)

// Login is someone who has just proved who they are.
type Login struct {
	person recon.Person
	user   User
	how    string
}

func sha256Of(text string) []byte {
	sum := sha256.Sum256([]byte(text))
	return sum[:]
}

func triesOfName(key string) []byte { return sha256Of("name " + key) }

// Authenticate checks a password that came from an address. The try is counted first, so that
// guesses made at the same moment are limited too.
func (s *Store) Authenticate(ctx context.Context, name, password, address string, now time.Time) (Login, error) {
	key := recon.NameKey(name)
	ofName, ofAddress := triesOfName(key), sha256Of("address "+address)
	var user User
	var fromAddress, forName int
	err := s.withPeople(ctx, func(t *pg.Tx) error {
		return pg.InTurn(
			func() error { return t.Exec(ctx, "forget_old_tries", s.db.Scope, now.Add(-triesWindow)) },
			func() error { return t.Get(ctx, &fromAddress, "count_try", s.db.Scope, ofAddress, now) },
			func() error {
				if fromAddress > triesPerAddress {
					return ErrThrottled
				}
				return t.Get(ctx, &forName, "count_try", s.db.Scope, ofName, now)
			},
			func() (err error) { user, err = findPerson(ctx, t, key); return err },
		)
	})
	switch {
	case err != nil:
		return Login{}, err
	case forName > triesPerName:
		return Login{}, ErrThrottled
	case !passwordFits(user.passwordHash, password) || user.Disabled:
		return Login{}, errWrongPassword
	}
	login := Login{recon.Person{Name: recon.Actor(user.Name), Role: user.Role}, user, "with a password, from " + address}
	return login, s.withPeople(ctx, func(t *pg.Tx) error {
		return pg.InTurn(
			func() error { return t.Exec(ctx, "forget_tries", s.db.Scope, ofName) },
			func() error { return t.Exec(ctx, "uncount_try", s.db.Scope, ofAddress) },
		)
	})
}

// Identity is what an OpenID Connect provider vouches for.
type Identity struct {
	Issuer, Subject string
	// Name is a user name or a mail address.
	Name string
	Role recon.Role
}

// Identify finds the person whom an identity is. One that is new is the user with the same name, if
// there is one, and stays that person when the provider renames it.
func (s *Store) Identify(ctx context.Context, id Identity) (login Login, err error) {
	account := fmt.Sprintf("%.*s", 2*maxNameLength, tidyName(id.Name))
	name, _, _ := strings.Cut(account, "@")
	key := recon.NameKey(name)
	if key == "" || id.Subject == "" {
		return login, recon.Refusal("the provider gave no name for you")
	}
	err = s.withPeople(ctx, func(t *pg.Tx) (err error) {
		if err = t.Get(ctx, &key, "bind_identity", s.db.Scope, id.Issuer, pg.Storable(id.Subject), key, strings.TrimSpace(name)); err == nil {
			login.user, err = findPerson(ctx, t, key)
		}
		return err
	})
	if err != nil || login.user.Disabled {
		return Login{}, cmp.Or[error](err, errDisabled)
	}
	host, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimPrefix(id.Issuer, "https://"), "http://"), "/")
	login.person = recon.Person{Name: recon.Actor(fmt.Sprintf("%s (%s on %s)", login.user.Name, account, host)), Role: id.Role}
	login.how = fmt.Sprintf("subject %s of %s", id.Subject, id.Issuer)
	return login, nil
}

// Session is a person's stay on the pages.
type Session struct {
	recon.Person
	// User is their name alone, without the account that they used.
	User string
	// Notice is for the next page to show.
	Notice string
}

// StartSession returns a new session's token, of which only a hash is stored.
func (s *Store) StartSession(ctx context.Context, login Login, now time.Time, lifetime time.Duration) (string, error) {
	token, who := rand.Text(), login.person
	return token, s.withPeople(ctx, func(t *pg.Tx) error {
		err := t.Exec(ctx, "start_session", s.db.Scope, sha256Of(token), login.user.key, login.user.revision, who.Name, who.Role, now, now.Add(lifetime))
		if err != nil {
			return err
		}
		return t.LogAccess(ctx, recon.ManualAction{At: now, Actor: who.Name, Action: recon.SignIn, Subject: "as " + string(who.Role), Reason: login.how})
	})
}

// Session is nil unless the token is that of a session which still lasts.
func (s *Store) Session(ctx context.Context, token string, now time.Time) (found *Session, err error) {
	var row Session
	err = s.db.Each(ctx, "find_session", pg.Columns{s.db.Scope, sha256Of(token), now}, pg.Columns{&row.User, &row.Name, &row.Role, &row.Notice}, func() { found = &row })
	return found, err
}

// SetNotice replaces a session's notice.
func (s *Store) SetNotice(ctx context.Context, token, notice string) error {
	return s.db.Exec(ctx, "set_session_notice", s.db.Scope, sha256Of(token), pg.Storable(notice))
}

// EndSession signs out.
func (s *Store) EndSession(ctx context.Context, token string) error {
	return s.db.Exec(ctx, "end_session", s.db.Scope, sha256Of(token))
}
