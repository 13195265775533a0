package ops

import (
	"context"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/pg"
)

// lowRails lists the rails whose fall under the floor has been told, and has not ended.
const lowRails pg.Setpoint = "low_rails"

// TellOfLiquidity tells once of each fall under a floor, and of its end. Without positions it forgets
// every fall. The caller holds the notify stage's lock.
func (s *Store) TellOfLiquidity(ctx context.Context, positions []recon.Position, now time.Time) error {
	return s.db.Transact(ctx, func(t *pg.Tx) error {
		told, err := t.Setpoint(ctx, lowRails)
		if err != nil {
			return err
		}
		var low []recon.Rail
		var hooks, mails pg.News
		for _, p := range positions {
			was := slices.Contains(strings.Fields(told), string(p.Rail))
			is, news := p.IsLow(was), notice.OfLiquidity(t.Rules.Institution, p, now)
			if is {
				low = append(low, p.Rail)
			}
			if is != was && p.Watch != recon.NoFloor {
				hooks.Notices = append(hooks.Notices, news)
			}
			if is && !was {
				// A mail that is dead must not hold back the next.
				news.Subject += " " + news.ID.String()
				mails.Notices = append(mails.Notices, news)
			}
		}
		if recon.Join(low, " ") == told {
			return nil
		}
		return pg.InTurn(
			func() error { return t.Tell(ctx, pg.Webhook, hooks) },
			func() error { return t.Tell(ctx, pg.Email, mails) },
			func() error { return t.SetSetpoint(ctx, lowRails, recon.Join(low, " ")) },
		)
	})
}
