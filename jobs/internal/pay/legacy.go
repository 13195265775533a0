package pay

import (
	"context"
	"fmt"
	"strings"
	"time"

	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/sql/pg"
)

// The legacy API detects no duplicate, so only the lookup before each send keeps a restored backup
// from paying again. These checks make sure that the lookup would find what that API has paid.

// The setpoint [pg.LegacyCheck] is noLegacyPayments, or else the time from which the fields have
// been in use, or lookupProved, followed by those fields.
const (
	noLegacyPayments = "none"
	lookupProved     = "proved"
)

// whyLegacyIsNeeded is set while a bank that has moved to PIPA has dropped the legacy API too early.
// settled is set if that cannot happen before it sends by the legacy API again.
func (j Jobs) whyLegacyIsNeeded(ctx context.Context) (why string, settled bool, err error) {
	if j.Rules().Reading.API == recon.Legacy || j.PayCenter.Legacy.URL != "" || j.PayCenter.LegacyShutDown {
		return "", false, nil
	}
	if check, err := j.DB.Setpoint(ctx, pg.LegacyCheck); err != nil || check == noLegacyPayments {
		return "", false, err
	}
	recent, err := j.Store.LastLegacyPayments(ctx, j.Now().Add(-recon.LookupWindow), j.Now())
	if err != nil || len(recent) == 0 {
		return "", err == nil, err
	}
	until := j.Rules().DateOf(recent[0].Status.SentAt.Add(recon.LookupWindow))
	return fmt.Sprintf("the legacy API sent %s, and without [paycenter.legacy] a restored backup could pay such payments again: "+
		"keep it through %s, or set paycenter.legacy.shut_down if that API answers no more", recent[0].BusinessID(), until), false, nil
}

// proveLegacyLookup fails if request ids find none of the last payments, as when the reference is
// sent in a field that PayCenter ignores. One that is found settles it until the fields change.
func (s *hubSession) proveLegacyLookup(ctx context.Context) error {
	if s.Rules().Reading.API != recon.Legacy {
		return nil
	}
	check, err := s.DB.Setpoint(ctx, pg.LegacyCheck)
	fields := fmt.Sprint(s.PayCenter.Fields)
	if err != nil || check == lookupProved+" "+fields {
		return err
	}
	since, err := time.Parse(time.RFC3339Nano, strings.TrimSuffix(check, " "+fields))
	if err != nil {
		// What was sent with other fields says nothing of these.
		return s.DB.SetSetpoint(ctx, pg.LegacyCheck, s.Now().Format(time.RFC3339Nano)+" "+fields)
	}
	if oldest := s.Now().Add(-recon.LookupWindow); since.Before(oldest) {
		since = oldest
	}
	sent, err := s.Store.LastLegacyPayments(ctx, since, s.Now().Add(-s.Rules().Reading.NotFoundAfter))
	if err != nil {
		return err
	}
	var missed []string
	for _, it := range sent {
		if len(it.TrackIDs) == 0 {
			continue // it may never have arrived
		}
		lookup, err := s.lookUp(ctx, s.hub, paycenter.Query{RequestID: it.Transfer.RequestID})
		if err != nil {
			// That proves nothing either way, and each payment's own lookup deals with an outage.
			s.Log.Warn("a payment that was made could not be looked up: the next run asks again", "business_id", it.BusinessID(), "cause", err)
			return nil
		}
		if lookup.Kind == recon.Found {
			return s.DB.SetSetpoint(ctx, pg.LegacyCheck, lookupProved+" "+fields)
		}
		missed = append(missed, string(it.BusinessID()))
	}
	if len(missed) == 0 {
		return nil
	}
	return fmt.Errorf("nothing is sent, because a lookup by request id misses what the legacy API has taken (%s), so a restored backup "+
		"could pay it again: correct paycenter.fields.request_reference", strings.Join(missed, ", "))
}
