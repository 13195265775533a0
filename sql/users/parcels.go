package users

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"fmt"
	"io"
	"time"

	"payrecon/sql/pg"
)

const (
	// PromiseLifetime is how long a promise to fill a parcel holds unless it is renewed.
	PromiseLifetime = 20 * time.Second
	// maxStrangersParcels bounds what people who are not signed in can have stored.
	maxStrangersParcels = 500
)

// Parcel is something that the pages keep for a browser for a while. It is found and sealed by a
// secret that is not stored, so the database and its backups cannot read it.
type Parcel struct {
	db      *pg.DB
	id, key []byte
}

// Parcel names one. The parts of its secret must between them be unguessable.
func (s *Store) Parcel(secret ...string) Parcel {
	whole := fmt.Sprintf("%d %q", s.db.Scope, secret)
	return Parcel{s.db, sha256Of("id " + whole), sha256Of("key " + whole)}
}

// ParcelState says whether a parcel can be read.
type ParcelState string

// The states. A parcel is abandoned when the process that promised it has fallen silent.
const (
	ParcelAbsent    ParcelState = ""
	ParcelPromised  ParcelState = "promised"
	ParcelAbandoned ParcelState = "abandoned"
	ParcelFilled    ParcelState = "filled"
)

// Promise reports whether the caller is the first to ask, and so the one to fill the parcel.
func (p Parcel) Promise(ctx context.Context, now time.Time, lifetime time.Duration, byStranger bool) (first bool, err error) {
	if err := p.db.Exec(ctx, "forget_old_parcels", p.db.Scope, now, maxStrangersParcels-1); err != nil {
		return false, err
	}
	err = p.db.Get(ctx, &first, "promise_parcel", p.id, p.db.Scope, now.Add(lifetime), byStranger, PromiseLifetime.Seconds())
	return first, err
}

// Renew makes the promise hold for another [PromiseLifetime].
func (p Parcel) Renew(ctx context.Context) error {
	return p.db.Exec(ctx, "renew_parcel_promise", p.id, PromiseLifetime.Seconds())
}

// Fill keeps the promise.
func (p Parcel) Fill(ctx context.Context, content io.Reader, until time.Time) error {
	seal, err := p.seal()
	if err != nil {
		return err
	}
	return p.db.Transact(ctx, func(t *pg.Tx) error {
		err := pg.InParts(content, func(number int, part []byte) error {
			return t.Exec(ctx, "add_parcel_part", p.id, number, seal.Seal(nil, nil, pg.Packed(part), nil))
		})
		if err != nil {
			return err
		}
		return t.Exec(ctx, "close_parcel", p.id, until)
	})
}

// Put fills a parcel that nobody waits for, in place of whatever it held.
func (p Parcel) Put(ctx context.Context, content io.Reader, now time.Time, lifetime time.Duration, byStranger bool) error {
	if err := p.Discard(ctx); err != nil {
		return err
	}
	if first, err := p.Promise(ctx, now, lifetime, byStranger); err != nil || !first {
		return err
	}
	return p.Fill(ctx, content, now.Add(lifetime))
}

// Read writes the content out if the parcel is filled.
func (p Parcel) Read(ctx context.Context, to io.Writer, now time.Time) (ParcelState, error) {
	seal, err := p.seal()
	if err != nil {
		return ParcelAbsent, err
	}
	return pg.View(ctx, p.db, func(t *pg.Tx) (state ParcelState, err error) {
		if err := t.Row(ctx, "parcel_state", pg.Columns{p.id, now}, pg.Columns{&state}); err != nil || state != ParcelFilled {
			return state, err
		}
		var part []byte
		for err := range t.Scan(ctx, "parcel_parts", pg.Columns{p.id}, pg.Columns{&part}) {
			if err == nil {
				part, err = seal.Open(nil, nil, part, nil)
			}
			if err == nil {
				err = pg.Unpack(to, bytes.NewReader(part))
			}
			if err != nil {
				return state, err
			}
		}
		return state, nil
	})
}

// ExpireBy shortens the parcel's life, if it would last longer.
func (p Parcel) ExpireBy(ctx context.Context, at time.Time) error {
	return p.db.Exec(ctx, "expire_parcel", p.id, at)
}

// Discard removes the parcel, if there is one.
func (p Parcel) Discard(ctx context.Context) error { return p.db.Exec(ctx, "discard_parcel", p.id) }

func (p Parcel) seal() (cipher.AEAD, error) {
	block, err := aes.NewCipher(p.key)
	if err != nil {
		return nil, err
	}
	return cipher.NewGCMWithRandomNonce(block)
}
