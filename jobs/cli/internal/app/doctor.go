package app

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"slices"
	"time"

	"payrecon/jobs"
	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// Examine checks all that the settings call for, and goes on after a failure. See [jobs.Jobs.Examine].
func Examine(ctx context.Context, settings Settings, host Host, payment string) (checks []jobs.Check, err error) {
	j := host.jobs(settings)
	services := slices.DeleteFunc(servicesOf(&j.Config, job.Stages()), func(s service) bool { return s.url == "" })
	if settings.EES.Listen != "" {
		services = append(services, service{"ees.listen", "//" + settings.EES.Listen, eesPassword, &j.EES.Password})
	}
	if issuer := settings.Serve.OIDC.Issuer; issuer != "" {
		services = append(services, service{"serve.oidc.issuer", issuer, oidcSecret, new(string)})
	}
	checks = slices.Concat(host.checkSecrets(services),
		settings.Serve.checkCertificate("serve", host.Now()), settings.EES.checkCertificate("ees", host.Now()))
	host.AnyClock = true // it is one of the checks
	a, failure := Open(ctx, settings, host)
	switch usage, _ := errors.AsType[UsageError](failure); {
	case failure == nil:
		a.Config, a.Clock = j.Config, j.Clock // the secrets that were found, and the clock that is being checked
		j = a.Jobs
		defer func() { err = a.Close() }()
	case errors.Is(usage.error, errNotChosen):
		return nil, failure
	default:
		checks = append(checks, jobs.Check{
			Name: "database", Result: jobs.CheckFailed, Detail: failure.Error(),
			Fix: "Check that --database-url or PAYRECON_DATABASE_URL names a primary that is up, and no pooler in transaction mode. " +
				"Its sslmode is verify-full by default, or require on loopback. See docs/database.md.",
		})
	}
	return append(checks, j.Examine(ctx, payment)...), nil
}

// checkSecrets also hands each service its own.
func (h Host) checkSecrets(services []service) (checks []jobs.Check) {
	for _, s := range services {
		if s.variable == "" || slices.ContainsFunc(checks, func(c jobs.Check) bool { return c.Name == s.variable }) {
			continue
		}
		check := jobs.Check{Name: s.variable, Result: jobs.CheckFailed, Fix: fmt.Sprintf("Set either %s, or %[1]s_FILE to a file that holds it.", s.variable)}
		var err error
		switch *s.secret, err = h.secret(s.variable); {
		case err != nil:
			check.Detail = err.Error()
		case *s.secret == "":
			check.Detail = "it is not set, and " + s.key + " needs it"
		default:
			check = jobs.Check{Name: s.variable, Result: jobs.CheckPassed, Detail: "it is set"}
		}
		checks = append(checks, check)
	}
	return checks
}

// checkCertificate leaves the address alone, which a running serve would hold.
func (e endpoint) checkCertificate(table string, now time.Time) []jobs.Check {
	if e.TLSCert == "" {
		return nil
	}
	check := jobs.Check{Name: table + ".tls_cert", Result: jobs.CheckFailed, Fix: "Give it, and " + table + ".tls_key, a current pair of PEM files."}
	switch pair, err := tls.LoadX509KeyPair(e.TLSCert, e.TLSKey); {
	case err != nil:
		check.Detail = err.Error()
	case now.After(pair.Leaf.NotAfter):
		check.Detail = "it expired on " + pair.Leaf.NotAfter.Format(time.DateOnly)
	default:
		check = jobs.Check{Name: check.Name, Result: jobs.CheckPassed, Detail: "it fits its key, and expires on " + pair.Leaf.NotAfter.Format(time.DateOnly)}
	}
	return []jobs.Check{check}
}

// Assumptions are the clients' own, and those that are plain settings.
func (s Settings) Assumptions() (list []jobs.Assumption) {
	builtIn := defaults()
	add := func(service, what, setting string, value, usual any) {
		text := fmt.Sprint(value)
		list = append(list, jobs.Assumption{Service: service, What: what, Value: text, Setting: setting, Overridden: text != fmt.Sprint(usual)})
	}
	add("PayCenter", "how soon a new payment can be looked up", "paycenter.not_found_after", s.PayCenter.NotFoundAfter, builtIn.PayCenter.NotFoundAfter)
	add("PayCenter", "how many characters of notes it takes, though RTP carries 140", "paycenter.max_notes", s.PayCenter.MaxNotes, builtIn.PayCenter.MaxNotes)
	add("PayCenter", "how many characters of a creditor's name", "paycenter.max_creditor_name", s.PayCenter.MaxCreditorName, builtIn.PayCenter.MaxCreditorName)
	add("PayCenter", "how many characters of a creditor's account", "paycenter.max_creditor_account", s.PayCenter.MaxCreditorAccount, builtIn.PayCenter.MaxCreditorAccount)
	list = append(list, s.Config().Assumptions()...)
	add("EES", "the ProdEnv of our events", "ees.prod_env", s.EES.ProdEnv, builtIn.EES.ProdEnv)
	add("EES", "the time zone of EventTimeDt", "ees.time_zone", s.EES.TimeZone, builtIn.EES.TimeZone)
	add("EES", "an event with no EventUniqueId", "ees.missing_id", s.EES.MissingID, builtIn.EES.MissingID)
	add("EES", "the codes of inbound payments", recon.InboundCodesSetting, s.EES.InboundCodes.InForce(), builtIn.EES.InboundCodes.InForce())
	add("networks", "the end of RTP's day, Eastern", "network.rtp_cutoff", s.Network.RTPCutoff, builtIn.Network.RTPCutoff)
	add("networks", "the end of FedNow's day, Eastern", "network.fednow_cutoff", s.Network.FedNowCutoff, builtIn.Network.FedNowCutoff)
	add("networks", "the cap on one payment", "network.max_amount", s.Network.MaxAmount.Dollars(), builtIn.Network.MaxAmount.Dollars())
	for _, a := range bankfile.Assumptions(s.Statement.Account.accounts()) {
		list = append(list, jobs.Assumption{Service: "statements", What: a.What, Value: a.Value, Setting: a.Setting})
	}
	return list
}
