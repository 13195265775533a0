package jobs

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/ees"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/jobs/internal/wire/soap"
	"payrecon/recon"
	"payrecon/sql/pg"
)

// locker is [pg.DB.Lock] or [pg.DB.LockShared].
type locker func(*pg.DB, context.Context, string, func()) (context.Context, func(), error)

// withoutRevoking makes a check that fetches a token, under the lock of the stages whose token
// that could revoke. It does not wait for the lock.
func (j Jobs) withoutRevoking(ctx context.Context, name string, lock locker, lockName string, check func(context.Context) Check) Check {
	if j.DB == nil {
		return Check{name, NotChecked, "only the database can tell whether a new token would revoke a running stage's", "Mend the database first."}
	}
	held, release, err := lock(j.DB, ctx, lockName, nil)
	switch {
	case errors.Is(err, pg.ErrLockHeld):
		return Check{name, NotChecked, "skipped: a running stage holds these credentials, and a new token could revoke its own", "Run doctor again when it has ended."}
	case err != nil:
		return Check{name, CheckFailed, err.Error(), "Mend the database first."}
	}
	defer release()
	return check(held)
}

// askHub looks one request id up. It takes the lock that dispatch and poll take, but abandons no attempt.
func (j Jobs) askHub(ctx context.Context, name string, config paycenter.Config, id recon.RequestID, judge func(found bool) Check) Check {
	if config.Secret == "" {
		return withoutSecret(name)
	}
	return j.withoutRevoking(ctx, name, (*pg.DB).LockShared, j.PayCenter.LockName(), func(ctx context.Context) Check {
		client, err := j.Pay().Client(ctx, config)
		if err != nil {
			return Check{name, CheckFailed, err.Error(), "Mend the database first."}
		}
		defer client.Close()
		lookup, err := client.LookUp(ctx, paycenter.Query{RequestID: id})
		if err != nil {
			return Check{name, CheckFailed, err.Error(), "Compare the settings and the secret with what Jack Henry issued. Nothing is sent while lookups fail."}
		}
		return judge(lookup.Kind == recon.Found)
	})
}

func (j Jobs) checkHub(ctx context.Context, name, table string, config paycenter.Config) Check {
	if config.URL == "" {
		return unset(name, table+".url")
	}
	return j.askHub(ctx, name, config, recon.RequestID(uuid.NewString()), func(found bool) Check {
		if found {
			return Check{name, CheckFailed, "a made-up request id found a payment, so new payments would pass for paid",
				"Keep paycenter.send false, check " + table + ".url, and ask Jack Henry how to look up by request id."}
		}
		return Check{Name: name, Result: CheckPassed, Detail: "it granted a token, and a made-up request id is not found"}
	})
}

// checkPayment proves what a made-up id cannot: that asking first would find a payment that was made.
func (j Jobs) checkPayment(ctx context.Context, id string) Check {
	const name = "payment"
	check := j.seekPayment(ctx, name, id)
	if check.Result == NotChecked { // it was asked for, so silence must not pass for success
		check.Result = CheckFailed
	}
	return check
}

func (j Jobs) seekPayment(ctx context.Context, name, id string) Check {
	const pickAnother = "Give the business id of a payment that payrecon sent in the last 30 days, and that is submitted."
	if j.DB == nil {
		return Check{name, NotChecked, "it cannot be read without the database", "Mend the database first."}
	}
	items, err := j.Store.Find(ctx, id)
	switch {
	case err != nil:
		return Check{name, CheckFailed, err.Error(), "Mend the database first."}
	case len(items) != 1 || items[0].Transfer == nil || items[0].Transfer.RequestID == "":
		return Check{name, CheckFailed, fmt.Sprintf("%q does not name one payment that payrecon sent", id), pickAnother}
	case items[0].Status.Submission != recon.Submitted:
		return Check{name, CheckFailed, fmt.Sprintf("%s is %s", id, items[0].Status.Submission), pickAnother}
	}
	it := items[0]
	config, table := j.PayCenter.Config, "paycenter"
	if it.Status.API != j.Rules().Reading.API {
		config, table = j.PayCenter.Legacy, "paycenter.legacy"
	}
	if config.URL == "" || it.Status.API != recon.Legacy && config.API == recon.Legacy {
		return Check{name, CheckFailed, fmt.Sprintf("the settings give no URL for the API that sent %s (%s)", id, it.Status.API), pickAnother}
	}
	return j.askHub(ctx, name, config, it.Transfer.RequestID, func(found bool) Check {
		if found {
			return Check{Name: name, Result: CheckPassed, Detail: fmt.Sprintf("%s is found by its request id, %s", id, it.Transfer.RequestID)}
		}
		fix := "If it was sent over 15 minutes and under 30 days ago, stop sending and ask Jack Henry why."
		if it.Status.API == recon.Legacy {
			fix += " Correct " + table + ".fields.request_reference, and try a new payment."
		}
		return Check{name, CheckFailed, fmt.Sprintf("%s is not found by its request id, %s, so a restored backup could pay it again", id, it.Transfer.RequestID), fix}
	})
}

func (j Jobs) checkCore(ctx context.Context) Check {
	const name = "jXchange"
	core := j.Ledger.JXchange
	core.RoutingNumber, core.Now = j.PayCenter.Institution.RoutingNumber, j.Clock
	search := func(ctx context.Context) Check {
		client := jxchange.New(core.Config)
		defer client.Close()
		of, detail := jxchange.Search{}, "it answered a search of a made-up account"
		if core.GLAccount != "" {
			of = core.Clearing()
			detail = "it answered a search of the clearing account"
		}
		switch err := client.Check(ctx, of); {
		case err == nil:
			return Check{Name: name, Result: CheckPassed, Detail: detail}
		case errors.Is(err, jxchange.ErrRefused) && core.GLAccount == "":
			return Check{name, CheckFailed, err.Error(), "The account was made up. Check ledger.jxchange.core. If it is right, and that code means no such account, list it in ledger.jxchange.no_account_codes."}
		default:
			return Check{name, CheckFailed, err.Error(), "Compare [ledger.jxchange] and its password or key with what Jack Henry issued or registered."}
		}
	}
	switch {
	case core.URL == "":
		return unset(name, "ledger.jxchange.url")
	case core.TokenURL == "" && core.Password != "":
		return search(ctx)
	case core.TokenURL != "" && core.Key != "":
		// Whether the core's tokens also revoke each other is not known.
		return j.withoutRevoking(ctx, name, (*pg.DB).Lock, string(job.Ledger), search)
	default:
		return withoutSecret(name)
	}
}

// Assumption is something that payrecon takes on trust about a service.
type Assumption struct {
	Service string `json:"service"`
	What    string `json:"what"`
	Value   string `json:"value"`
	// Setting is empty where only a new build can change the value.
	Setting    string `json:"setting,omitempty"`
	Overridden bool   `json:"overridden"`
}

// Assumptions lists those of the configured services. EES always counts, as its events can also be pushed or imported.
func (c Config) Assumptions() (list []Assumption) {
	add := func(service string, inForce, builtIn []soap.Assumption) {
		for _, a := range inForce {
			list = append(list, Assumption{service, a.What, a.Value, a.Setting, !slices.Contains(builtIn, a)})
		}
	}
	addHub := func(service string, config paycenter.Config) {
		if config.URL != "" {
			add(service, paycenter.Assumptions(config), paycenter.Assumptions(paycenter.Config{API: config.API, Table: config.Table}))
		}
	}
	addHub("PayCenter", c.PayCenter.Config)
	addHub("legacy API", c.PayCenter.Legacy)
	add("EES", ees.Assumptions(c.EES), ees.Assumptions(ees.Config{}))
	if core := c.Ledger.JXchange; core.URL != "" {
		// What follows from naming the core overrides nothing.
		add("jXchange", jxchange.Assumptions(core.Config), jxchange.Assumptions(jxchange.Config{TokenURL: core.TokenURL, Core: core.Core}))
	}
	return list
}
