package users

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/lib/pq"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// DatabaseRole is the name of a PostgreSQL role.
type DatabaseRole string

// maxRoleBytes is where PostgreSQL cuts a name, which would then be another role's.
const maxRoleBytes = 63

// ParseDatabaseRole refuses the names that PostgreSQL would take for something else. Even in quotes, public is everyone.
func ParseDatabaseRole(name string) (DatabaseRole, error) {
	if name == "" || name == "public" || name == "none" || len(name) > maxRoleBytes || !utf8.ValidString(name) || strings.ContainsFunc(name, unicode.IsControl) {
		return "", fmt.Errorf("%q cannot name a role: use 1 to %d bytes of text, other than public and none", name, maxRoleBytes)
	}
	return DatabaseRole(name), nil
}

// UpstreamGrants gives the statements that let a role stage this institution's payments and read
// their results, and nothing else. The role need not exist yet.
func (s *Store) UpstreamGrants(ctx context.Context, role DatabaseRole) (string, error) {
	_, err := checkUpstream(ctx, s.db, role)
	return s.upstreamGrants(role), err
}

// GrantUpstream runs the statements of [Store.UpstreamGrants].
func (s *Store) GrantUpstream(ctx context.Context, role DatabaseRole, by recon.Actor, now time.Time) error {
	return s.db.Locked(ctx, pg.LockKey("scopes"), func(t *pg.Tx) error {
		switch exists, err := checkUpstream(ctx, t.DB, role); {
		case err != nil:
			return err
		case !exists:
			return recon.Refusal(fmt.Sprintf("the role %q does not exist: have an administrator run CREATE ROLE first", role))
		}
		if err := t.ExecText(ctx, "upstream_grants", s.upstreamGrants(role)); err != nil {
			return err
		}
		return t.Audit(ctx, recon.ManualAction{At: now, Actor: by, Action: "grant", Subject: "database role " + string(role), Reason: "to stage payments"})
	})
}

func (s *Store) upstreamGrants(role DatabaseRole) string {
	_, template, _ := strings.Cut(pg.QueryName("upstream_grants").SQL(), "\n") // without its comment
	who := s.db.Rules.Institution
	return fmt.Sprintf(template, pq.QuoteIdentifier(string(role)),
		pq.QuoteLiteral(string(role)), pq.QuoteLiteral(string(who.RoutingNumber)), pq.QuoteLiteral(who.Environment))
}

func checkUpstream(ctx context.Context, db *pg.DB, role DatabaseRole) (exists bool, err error) {
	var unconfined bool
	var serves string
	who := db.Rules.Institution
	switch err := db.Row(ctx, "describe_role", pg.Columns{role, who.RoutingNumber, who.Environment}, pg.Columns{&exists, &unconfined, &serves}); {
	case err != nil:
		return false, err
	case unconfined:
		return false, recon.Refusal(fmt.Sprintf("the role %q can read every payment or bypass row security, so it cannot be confined: "+
			"give the upstream system a role of its own", role))
	case serves != "":
		return false, recon.Refusal(fmt.Sprintf("the role %q is the upstream system of %s: use another role, or revoke its grants first", role, serves))
	}
	return exists, nil
}

// StrandedRoles have an upstream system's grants but no institution, in a database that holds several. They reach nothing.
func (s *Store) StrandedRoles(ctx context.Context) ([]DatabaseRole, error) {
	return pg.List[DatabaseRole](ctx, s.db, "stranded_roles")
}
