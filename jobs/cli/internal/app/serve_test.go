package app

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
)

func TestServeMistakesAreNamed(t *testing.T) {
	const entry = "[[schedule]]\ncron = "
	for text, want := range map[string]string{
		`serve.listen = "8080"`:                    `serve.listen is "8080": use an address and a port`,
		`serve.listen = "127.0.0.1:99999"`:         `use an address and a port`,
		`serve.listen = ":8080"`:                   `serve.listen is ":8080", and plain http is allowed on loopback only`,
		`ees.listen = "0.0.0.0:8443"`:              `set ees.tls_cert and ees.tls_key, or serve.behind_proxy = true`,
		`ees.listen = "127.0.0.1:8443"`:            `ees.username is not set: ees.listen needs it`,
		`ees.listen = "127.0.0.1:8080"`:            `ees.listen is the same as serve.listen`,
		`ees.tls_cert = "a.crt"`:                   `ees.tls_cert and ees.tls_key go together`,
		`serve.public_url = "payrecon.invalid"`:    `serve.public_url is not a URL`,
		`serve.public_url = "https://a.invalid/p"`: `serve.public_url goes on after its host`,
		`serve.oidc.issuer = "https://a.invalid"`:  "client_id is not set: serve.oidc.issuer needs it\nserve.public_url is not set: serve.oidc.issuer needs it, to send people back\nserve.oidc gives no group a role",
		entry + `""`:                           `schedule entry 1: cron is ""`,
		entry + `"30 5 * *"`:                   `expected exactly 5 fields`,
		entry + `"0 0 30 2 *"`:                 `no such day exists`,
		entry + `"TZ=UTC"`:                     `times are in institution.time_zone`,
		entry + "'@daily'\nstages = []":        `stages is empty`,
		entry + "'@daily'\nstages = ['send']":  `schedule entry 1: a stage is "send": use "pull" or`,
		strings.Repeat(entry+"'@daily'\n", 17): `schedule has 17 entries: use at most 16`,
	} {
		if _, err := Parse([]byte(minimal + text)); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s\n got: %v\nwant: %s", text, err, want)
		}
	}
	for _, text := range []string{
		`serve.public_url = "https://a.invalid/"`, `serve.listen = "[::1]:0"`, `serve.listen = "localhost:80"`, `serve = { listen = ":80", behind_proxy = true }`,
		`serve = { listen = ":443", tls_cert = "a.crt", tls_key = "a.key" }`,
	} {
		parse(t, minimal+text)
	}
}

func TestTheScheduleIsTheDefaultUnlessOneIsWritten(t *testing.T) {
	const usual = "[30 5 * * * pull,dispatch,poll,ledger,report,notify */5 * * * * pull,dispatch,poll,ledger,notify]"
	example := strings.Join(regexp.MustCompile(`(?m)^#   (\[\[schedule|cron|stages).*\n`).FindAllString(Template, -1), "")
	for text, want := range map[string]string{
		"":                                    usual,
		strings.ReplaceAll(example, "#", " "): usual,
		"schedule = []":                       "[]",
		"[[schedule]]\ncron = ' 0  6 * * MON'\nstages = ['report', 'pull', 'pull']": "[0 6 * * MON pull,report]",
	} {
		if got := fmt.Sprint(parse(t, minimal+text).entries()); got != want || example == "" {
			t.Errorf("%q gives %s, want %s", text, got, want)
		}
	}
}

func TestEveryServiceBeyondThisMachineNeedsAChosenDatabase(t *testing.T) {
	host := Host{DataDir: t.TempDir(), Getenv: func(string) string { return "" }}
	const core = "ledger.transaction_codes = ['1']\nledger.jxchange = { username = 'u', "
	for key, text := range map[string]string{
		"paycenter.url":        "paycenter = { url = 'https://a.invalid', client_id = 'c' }",
		"paycenter.legacy.url": "paycenter = { url = 'http://127.0.0.1:1', client_id = 'c', legacy = { url = 'https://a.invalid', client_id = 'c' } }",
		"ees.url":              "ees = { url = 'https://a.invalid', subscription_id = 's', username = 'u' }",
		"ees.listen":           "serve.behind_proxy = true\nees = { listen = ':8443', username = 'u' }",
		"ledger.jxchange.url":  core + "url = 'https://a.invalid' }",
		"notify.url":           "notify.url = 'https://a.invalid'",
		"notify.email.host":    "notify.email = { host = 'a.invalid', from = 'a@a.invalid', to = ['b@a.invalid'] }",
		"serve.oidc.issuer":    "serve = { public_url = 'http://localhost', oidc = { issuer = 'https://a.invalid', client_id = 'c', viewer_groups = ['g'] } }",
	} {
		if _, err := host.chooseDatabase(parse(t, minimal+text)); !strings.HasPrefix(fmt.Sprint(err), key+" reaches beyond this machine") {
			t.Errorf("%s: %v", key, err)
		}
	}
	if url, err := host.chooseDatabase(parse(t, minimal+"notify.url = 'http://127.0.0.1:1'")); url != privateDatabase {
		t.Errorf("on loopback: %q, %v", url, err)
	}
}

func TestAStoppingServeIsAliveButNotReady(t *testing.T) {
	running, signal := context.WithCancel(t.Context())
	signal()
	routes := new(App).routes(running, http.NotFoundHandler())
	for path, want := range map[string]int{"/healthz": http.StatusOK, "/readyz": http.StatusServiceUnavailable} {
		reply := httptest.NewRecorder()
		if routes.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil)); reply.Code != want {
			t.Errorf("%s answers %d, want %d", path, reply.Code, want)
		}
	}
}
