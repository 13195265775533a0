package app

import (
	"fmt"
	"strings"
	"testing"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/mail"
)

func TestMailByOAuthNeedsItsSecretAndNoPassword(t *testing.T) {
	const email = "notify.email = { host = 'localhost', username = 'a@a.invalid', from = 'a@a.invalid', to = ['b@a.invalid'], client_id = 'app', token_url = '%s' }"
	settings := parse(t, minimal+fmt.Sprintf(email, "https://login.invalid/token"))
	config, environment := settings.Config(), map[string]string{}
	host := Host{Getenv: func(name string) string { return environment[name] }}
	if err := host.connect(&config, []job.Stage{job.Notify}); !strings.Contains(fmt.Sprint(err), "set "+emailSecret) {
		t.Errorf("got %v", err)
	}
	environment[emailSecret] = "secret"
	want := mail.OAuth{TokenURL: "https://login.invalid/token", ClientID: "app", Secret: "secret", Scope: mail.DefaultScope}
	if err := host.connect(&config, []job.Stage{job.Notify}); err != nil || config.Notify.Email.OAuth != want {
		t.Errorf("got %v and %+v", err, config.Notify.Email.OAuth)
	}
	if key, _ := settings.remoteService(); key != "notify.email.token_url" {
		t.Errorf("the remote service is %q", key)
	}
	if _, err := Parse([]byte(minimal + fmt.Sprintf(email, "http://login.invalid/token"))); !strings.Contains(fmt.Sprint(err), "token_url uses plain http") {
		t.Errorf("got %v", err)
	}
}
