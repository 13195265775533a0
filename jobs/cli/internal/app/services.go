package app

import (
	"errors"
	"os"
	"strings"

	"payrecon/jobs"
	"payrecon/jobs/internal/job"
)

// The variables that hold secrets. Each also has a twin, ending in _FILE, that names a file.
const (
	payCenterSecret = "PAYRECON_PAYCENTER_SECRET"
	legacySecret    = "PAYRECON_PAYCENTER_LEGACY_SECRET"
	eesPassword     = "PAYRECON_EES_PASSWORD"
	corePassword    = "PAYRECON_JXCHANGE_PASSWORD"
	coreKey         = "PAYRECON_JXCHANGE_KEY"
	notifySecret    = "PAYRECON_NOTIFY_SECRET"
	oidcSecret      = "PAYRECON_OIDC_SECRET"
	emailPassword   = "PAYRECON_NOTIFY_EMAIL_PASSWORD"
	emailSecret     = "PAYRECON_NOTIFY_EMAIL_SECRET"
)

// service is an outside system that a stage calls. One without a variable needs no secret.
type service struct {
	key, url, variable string
	secret             *string
}

// servicesOf lists those that the stages call.
func servicesOf(config *jobs.Config, stages []job.Stage) []service {
	var services []service
	core, notify := &config.Ledger.JXchange, &config.Notify
	for _, stage := range stages {
		switch {
		case stage == job.Pull:
			services = append(services, service{"ees.url", config.EES.URL, eesPassword, &config.EES.Password})
		case stage == job.Poll, stage == job.Dispatch && config.PayCenter.Send:
			hub := &config.PayCenter
			services = append(services, service{"paycenter.url", hub.URL, payCenterSecret, &hub.Secret},
				service{"paycenter.legacy.url", hub.Legacy.URL, legacySecret, &hub.Legacy.Secret})
		case stage == job.Ledger && core.TokenURL == "":
			services = append(services, service{"ledger.jxchange.url", core.URL, corePassword, &core.Password})
		case stage == job.Ledger:
			services = append(services, service{key: "ledger.jxchange.url", url: core.URL},
				service{"ledger.jxchange.token_url", core.TokenURL, coreKey, &core.Key})
		case stage == job.Notify:
			email := service{key: "notify.email.host", url: mailURL(notify.Email)}
			oauth := &notify.Email.OAuth
			if notify.Email.Username != "" && oauth.TokenURL == "" {
				email.variable, email.secret = emailPassword, &notify.Email.Password
			}
			services = append(services, service{"notify.url", notify.Webhook.URL, notifySecret, &notify.Webhook.Secret}, email,
				service{"notify.email.token_url", oauth.TokenURL, emailSecret, &oauth.Secret})
		}
	}
	return services
}

// remoteService gives the key of a setting that reaches beyond this machine, if any does.
func (s Settings) remoteService() (key string, found bool) {
	config := s.Config()
	services := append(servicesOf(&config, job.Stages()), service{key: "serve.oidc.issuer", url: s.Serve.OIDC.Issuer})
	if s.EES.Listen != "" {
		services = append(services, service{key: "ees.listen", url: "//" + s.EES.Listen})
	}
	for _, named := range services {
		if named.url != "" && !isLoopback(named.url) {
			return named.key, true
		}
	}
	return "", false
}

// connect gives config the secrets that the stages need. A command that calls no service needs none.
func (h Host) connect(config *jobs.Config, stages []job.Stage) (err error) {
	for _, s := range servicesOf(config, stages) {
		if s.url == "" || s.variable == "" {
			continue
		}
		if *s.secret, err = h.requiredSecret(s.key, s.variable); err != nil {
			return err
		}
	}
	return nil
}

// requiredSecret reads the secret that the setting key needs.
func (h Host) requiredSecret(key, variable string) (string, error) {
	secret, err := h.secret(variable)
	if err == nil && secret == "" {
		return "", Usagef("%s needs a secret: set %s, or %[2]s_FILE to a file that holds it", key, variable)
	}
	return secret, err
}

// secret reads a variable, or the file that its twin names.
func (h Host) secret(variable string) (string, error) {
	value, path := h.Getenv(variable), h.Getenv(variable+"_FILE")
	switch {
	case path == "":
		return value, nil
	case value != "":
		return "", Usagef("%s and %[1]s_FILE are both set: keep one", variable)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		// The path is left out: it may be the secret itself, put in the wrong variable.
		return "", Usagef("%s_FILE cannot be read (%w): it takes a file's path, and %[1]s takes the secret itself", variable, errors.Unwrap(err))
	}
	return strings.TrimRight(string(content), "\r\n"), nil
}
