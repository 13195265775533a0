// Package users keeps who may get in: people and their sessions, and the roles of upstream systems.
package users

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"payrecon/recon"
	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's users.
type Store struct{ db *pg.DB }

// New keeps them in db.
func New(db *pg.DB) *Store { return &Store{db} }

const maxNameLength = 64

// User is someone who can sign in to the pages, with a password, by single sign-on, or both.
type User struct {
	Name string `json:"name"`
	// Role goes with the password, and is empty without one. Single sign-on brings its own.
	Role         recon.Role `json:"role"`
	SingleSignOn bool       `json:"single_sign_on"`
	Disabled     bool       `json:"disabled"`

	key, passwordHash string
	revision          int
}

// tidyName leaves out brackets, which in a [recon.Actor] end the name, and whatever does not print.
func tidyName(name string) string {
	words := strings.FieldsFunc(pg.Storable(name), func(r rune) bool { return r == ' ' || r == '(' || r == ')' || !unicode.IsPrint(r) })
	return strings.Join(words, " ")
}

// Users lists everyone, by name.
func (s *Store) Users(ctx context.Context) ([]User, error) { return listPeople(ctx, s.db, true, "") }

func listPeople(ctx context.Context, db *pg.DB, all bool, key string) ([]User, error) {
	return pg.Rows(ctx, db, func(u *User) pg.Columns {
		return pg.Columns{&u.key, &u.Name, &u.Role, &u.passwordHash, &u.Disabled, &u.revision, &u.SingleSignOn}
	}, "people", db.Scope, all, key)
}

// findPerson has no name if nobody has the key.
func findPerson(ctx context.Context, t *pg.Tx, key string) (User, error) {
	found, err := listPeople(ctx, t.DB, false, key)
	if len(found) == 0 {
		return User{key: key}, err
	}
	return found[0], err
}

// withPeople runs work while nobody else changes the institution's people or their tries.
func (s *Store) withPeople(ctx context.Context, work func(*pg.Tx) error) error {
	return s.db.Locked(ctx, s.db.ScopedLockKey("people"), work)
}

// UserChange says whose account is changed, by whom and when. Every change is audited, ends that
// user's sessions and lifts their throttle. What the rules forbid is a [recon.Refusal].
type UserChange struct {
	Name string
	By   recon.Actor
	At   time.Time
}

// AddUser gives a password and a role to a new name, or to someone who has only single sign-on.
func (s *Store) AddUser(ctx context.Context, c UserChange, role recon.Role, password string) error {
	name := recon.OneLine(c.Name)
	if recon.NameKey(name) == "" || name != tidyName(name) || utf8.RuneCountInString(name) > maxNameLength {
		return recon.Refusal(fmt.Sprintf("%.80q is not a name: use 1 to %d characters, with a letter or digit and no brackets", c.Name, maxNameLength))
	}
	if err := checkRole(role); err != nil {
		return err
	}
	hash, err := hashPassword(password)
	if err != nil {
		return err
	}
	return s.changeUser(ctx, c, "add user", "as "+string(role), func(u *User) error {
		switch {
		case u.passwordHash != "":
			return recon.Refusal(fmt.Sprintf("there is already a user %s: names that differ only in case, spacing or punctuation are one person", u.Name))
		case u.Disabled:
			return recon.Refusal(u.Name + " is disabled: enable them first")
		case u.Name == "":
			u.Name = name
		}
		u.Role, u.passwordHash = role, hash
		return nil
	})
}

// SetPassword replaces a user's password.
func (s *Store) SetPassword(ctx context.Context, c UserChange, password string) error {
	hash, err := hashPassword(password)
	if err != nil {
		return err
	}
	return s.changeUser(ctx, c, "change password", "", func(u *User) error {
		err := u.checkLocal()
		u.passwordHash = hash
		return err
	})
}

// SetRole replaces the role that goes with a user's password.
func (s *Store) SetRole(ctx context.Context, c UserChange, role recon.Role) error {
	if err := checkRole(role); err != nil {
		return err
	}
	return s.changeUser(ctx, c, "change role", "to "+string(role), func(u *User) error {
		u.Role = role
		return u.checkLocal()
	})
}

// SetDisabled shuts a user out, however they sign in, or lets them in again.
func (s *Store) SetDisabled(ctx context.Context, c UserChange, disabled bool) error {
	action := "enable user"
	if disabled {
		action = "disable user"
	}
	return s.changeUser(ctx, c, action, "", func(u *User) error {
		u.Disabled = disabled
		return nil
	})
}

func (s *Store) changeUser(ctx context.Context, c UserChange, action, detail string, change func(*User) error) error {
	return s.withPeople(ctx, func(t *pg.Tx) error {
		u, err := findPerson(ctx, t, recon.NameKey(c.Name))
		if err != nil {
			return err
		}
		if err = change(&u); u.Name == "" {
			return recon.Refusal(fmt.Sprintf("there is no user %.80q", c.Name))
		} else if err != nil {
			return err
		}
		return pg.InTurn(
			func() error {
				return t.Exec(ctx, "save_person", s.db.Scope, u.key, u.Name, u.Role, u.passwordHash, u.Disabled)
			},
			func() error { return t.Exec(ctx, "forget_tries", s.db.Scope, triesOfName(u.key)) },
			func() error {
				return t.Audit(ctx, recon.ManualAction{At: c.At, Actor: c.By, Action: action, Subject: u.Name, Reason: detail})
			},
		)
	})
}

func (u *User) checkLocal() error {
	if u.passwordHash == "" {
		return recon.Refusal(u.Name + " has only single sign-on, whose provider keeps the password and gives the role")
	}
	return nil
}

func checkRole(role recon.Role) error {
	if !slices.Contains(recon.Roles(), role) {
		return recon.Refusal(fmt.Sprintf("%.40q is not a role: use viewer, preparer or approver", role))
	}
	return nil
}
