// Package reports keeps what is made of the facts: drafts, issued versions, exceptions and signatures.
package reports

import (
	"cmp"
	"context"
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"time"

	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/pg"
)

//go:embed queries
var queries embed.FS

func init() { pg.AddQueries(queries) }

// Store is one institution's reports and exceptions.
type Store struct{ db *pg.DB }

// New keeps them in db.
func New(db *pg.DB) *Store { return &Store{db} }

// ErrNoSuchReport means that the institution has no report with that version.
var ErrNoSuchReport = errors.New("there is no such report")

// Record is an issued version, without its lines.
type Record struct {
	report.Report
	Nightly bool `json:"nightly"`
	// FileFormat and SHA256 are those of the file that it was issued as.
	FileFormat string         `json:"file_format"`
	SHA256     string         `json:"sha256"`
	SignOff    report.SignOff `json:"sign_off"`

	lineSource
	knownThrough recon.FactID
	body         []byte
	digest       string
	signatures   [2]report.Signature
}

// Clean reports whether the version was clean when it was issued, and is not out of date.
func (r Record) Clean() bool { return r.Report.Clean() && !r.SignOff.OutOfDate() }

// Filter picks reports. A field that is zero picks all.
type Filter struct {
	Version int
	// Before is for paging: it picks the versions below it.
	Before  int
	SHA256  string
	Nightly bool
	Limit   int
}

// List lists issued versions, newest first.
func (s *Store) List(ctx context.Context, f Filter) ([]Record, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) ([]Record, error) { return listReports(ctx, t, f) })
}

// LastNight is the latest nightly report, or the rerun that superseded it. It is nil before the first.
func (s *Store) LastNight(ctx context.Context) (*Record, error) {
	found, err := s.List(ctx, Filter{Nightly: true, Limit: 1})
	if len(found) > 0 && found[0].SignOff.SupersededBy != 0 {
		found, err = s.List(ctx, Filter{Version: found[0].SignOff.SupersededBy})
	}
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

func listReports(ctx context.Context, t *pg.Tx, f Filter) ([]Record, error) {
	records, err := pg.Rows(ctx, t.DB, func(r *Record) pg.Columns {
		first, second := &r.signatures[0], &r.signatures[1]
		return pg.Columns{
			&r.id, &r.lines, &r.since, &r.body, &r.Nightly, &r.FileFormat, &r.SHA256, &r.digest,
			&first.Actor, (*pg.OptionalTime)(&first.At), &second.Actor, (*pg.OptionalTime)(&second.At), &r.knownThrough,
		}
	}, "stored_reports", t.Scope, f.Version, f.Before, pg.Storable(f.SHA256), f.Nightly, max(f.Limit, 0))
	for i := 0; i < len(records) && err == nil; i++ {
		err = records[i].complete(ctx, t)
	}
	if err != nil {
		return nil, err
	}
	return records, nil
}

// complete gives a stored version its figures and its sign-off.
func (r *Record) complete(ctx context.Context, t *pg.Tx) error {
	if err := json.Unmarshal(r.body, &r.Report); err != nil {
		return err
	}
	given := func(s report.Signature) *report.Signature {
		if s.At = s.At.In(t.Rules.Zone); s.Actor == "" {
			return nil
		}
		return &s
	}
	r.SignOff.Preparer, r.SignOff.Reviewer, r.IssuedAt = given(r.signatures[0]), given(r.signatures[1]), r.IssuedAt.In(t.Rules.Zone)
	later, err := pg.Rows(ctx, t.DB, func(v *report.Issue) pg.Columns {
		return pg.Columns{&v.Version, (*pg.Date)(&v.Days.From), (*pg.Date)(&v.Days.To), &v.Nightly}
	}, "later_versions", t.Scope, r.Version, pg.Date(r.From))
	if err != nil {
		return err
	}
	r.SignOff.SupersededBy = report.Issue{Version: r.Version, Days: r.Range, Nightly: r.Nightly}.SupersededBy(later)
	news := recon.News{}
	var kind recon.NewsKind
	var day recon.Date
	err = t.Each(ctx, "news_since", pg.Columns{t.Scope, pg.Date(r.From), pg.Date(r.To), r.knownThrough}, pg.Columns{&kind, (*pg.Date)(&day)}, func() { news.Add(kind, day) })
	r.SignOff = r.SignOff.Since(news)
	return err
}

func findReport(ctx context.Context, t *pg.Tx, version int) (Record, error) {
	records, err := listReports(ctx, t, Filter{Version: version, Limit: 1})
	if err != nil || version <= 0 || len(records) == 0 {
		return Record{}, cmp.Or(err, fmt.Errorf("%w as version %d", ErrNoSuchReport, version))
	}
	return records[0], nil
}

// OpenReport is an issued version with the way to its lines and its file.
type OpenReport struct {
	Record
	t *pg.Tx
}

// ReadReport calls read with one version.
func (s *Store) ReadReport(ctx context.Context, version int, read func(OpenReport) error) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		record, err := findReport(ctx, t, version)
		if err != nil {
			return err
		}
		return read(OpenReport{record, t})
	})
}

// Section streams one of the report's lists, in order. Only one can be open at a time.
func (r OpenReport) Section(ctx context.Context, section report.Section) iter.Seq2[recon.Line, error] {
	return readSection(ctx, r.t, r.lineSource, section)
}

// CopyFile writes out the file that was issued. It fails, after writing it, if that has been altered.
func (r OpenReport) CopyFile(ctx context.Context, to io.Writer) error {
	hash := sha256.New()
	if err := r.t.CopyRaw(ctx, io.MultiWriter(to, hash), r.id); err != nil {
		return err
	}
	if hex.EncodeToString(hash.Sum(nil)) != r.SHA256 {
		return recon.Refusal(fmt.Sprintf("the stored file of version %d no longer has the SHA-256 that it was issued with", r.Version))
	}
	return nil
}

// Verify fails if anything stored for the version is not as it was issued.
func (r OpenReport) Verify(ctx context.Context) error {
	return errors.Join(r.CopyFile(ctx, io.Discard), r.VerifyRecord(ctx))
}

// VerifyRecord fails if the report's figures or lines have been altered.
func (r OpenReport) VerifyRecord(ctx context.Context) error {
	digest, err := recordDigest(ctx, r.t, r.lineSource, r.body)
	if err == nil && digest != r.digest {
		err = recon.Refusal(fmt.Sprintf("the stored figures or lines of version %d are not those that it was issued with", r.Version))
	}
	return err
}

func recordDigest(ctx context.Context, t *pg.Tx, from lineSource, body []byte) (string, error) {
	var lines, changes []byte
	err := t.Get(ctx, &lines, "digest_lines", from.lines, false)
	if err == nil {
		err = t.Get(ctx, &changes, "digest_lines", from.id, true)
	}
	sum := sha256.Sum256(slices.Concat(lines, changes, body))
	return hex.EncodeToString(sum[:]), err
}

// Sign gives a version its next signature. The error is a [recon.Refusal] if the person may not.
func (s *Store) Sign(ctx context.Context, version int, by recon.Person, now time.Time) error {
	return s.db.Locked(ctx, s.db.ScopedLockKey("sign"), func(t *pg.Tx) error {
		record, err := findReport(ctx, t, version)
		if err != nil {
			return err
		}
		if refusal := record.SignOff.Forbids(record.Report, by); refusal != "" {
			return refusal
		}
		action := recon.ManualAction{At: now, Actor: by.Name, Action: "sign as preparer", Subject: fmt.Sprintf("report version %d", version), Reason: "SHA-256 " + record.SHA256}
		if record.SignOff.Preparer != nil {
			action.Action = "sign as reviewer"
		}
		return pg.InTurn(
			func() error { return OpenReport{record, t}.Verify(ctx) },
			func() error { return t.Exec(ctx, "add_signature", record.id, by.Name, now) },
			func() error { return t.Audit(ctx, action) },
		)
	})
}

// AwaitingReview lists the prepared reports that a person may sign as reviewer, newest first.
func (s *Store) AwaitingReview(ctx context.Context, by recon.Person) ([]Record, error) {
	return pg.View(ctx, s.db, func(t *pg.Tx) (awaiting []Record, err error) {
		versions, err := pg.List[int](ctx, t.DB, "half_signed_reports", s.db.Scope)
		for i := 0; i < len(versions) && err == nil; i++ {
			var r Record
			if r, err = findReport(ctx, t, versions[i]); err == nil && r.SignOff.Forbids(r.Report, by) == "" {
				awaiting = append(awaiting, r)
			}
		}
		return awaiting, err
	})
}
