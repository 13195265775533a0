package soap

import (
	"encoding/xml"
	"errors"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"
)

const password = `p<a>ss&"word`

type ping struct {
	XMLName xml.Name `xml:"urn:test Ping"`
	Text    string
}

func call(t *testing.T, handler http.HandlerFunc) ([]byte, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	client := New(Config{URL: server.URL, Username: "</Username>", Password: password})
	now := time.Date(2026, 5, 22, 11, 54, 50, 58e6, time.FixedZone("", -4*60*60))
	return client.Call(t.Context(), "urn:ping", ping{Text: "<b>&"}, now)
}

func fault(code, reason string) string {
	return fmt.Sprintf(`<s:Envelope xmlns:s="urn:s"><s:Body><s:Fault><faultcode>%s</faultcode><faultstring>%s</faultstring>
		<detail><HdrFault><FaultRecInfoArray><FaultMsgRec><ErrCode>500010</ErrCode><ErrCat>Fault</ErrCat><ErrDesc>%[2]s</ErrDesc>
		</FaultMsgRec></FaultRecInfoArray></HdrFault></detail></s:Fault></s:Body></s:Envelope>`, code, html.EscapeString(reason))
}

func TestCallSendsAnEnvelopeInWhichTextStaysText(t *testing.T) {
	const wss = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-"
	want := xml.Header + `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header>` +
		`<Security xmlns="` + wss + `wssecurity-secext-1.0.xsd" s:mustUnderstand="1"><UsernameToken>` +
		`<Username>&lt;/Username&gt;</Username>` +
		`<Password Type="` + wss + `username-token-profile-1.0#PasswordText">p&lt;a&gt;ss&amp;&#34;word</Password>` +
		`<Created xmlns="` + wss + `wssecurity-utility-1.0.xsd">2026-05-22T15:54:50.058Z</Created>` +
		`</UsernameToken></Security></s:Header>` +
		`<s:Body><Ping xmlns="urn:test"><Text>&lt;b&gt;&amp;</Text></Ping></s:Body></s:Envelope>`
	reply, err := call(t, func(w http.ResponseWriter, r *http.Request) {
		if got, _ := io.ReadAll(r.Body); string(got) != want {
			t.Errorf("got\n%s\nwant\n%s", got, want)
		}
		if r.Header.Get("SOAPAction") != `"urn:ping"` || r.Header.Get("Content-Type") != "text/xml; charset=utf-8" {
			t.Errorf("got the headers %v", r.Header)
		}
		fmt.Fprint(w, "<Pong/>")
	})
	if string(reply) != "<Pong/>" || err != nil {
		t.Errorf("got %q, %v", reply, err)
	}
}

func TestCallExplainsARefusal(t *testing.T) {
	for _, c := range []struct {
		status       int
		body, want   string
		unauthorized bool
	}{
		{500, fault("s:Client", "No account\n0012345 or 12-345-678 for "+password),
			"SOAP fault Client: No account **** or **** for **** (code 500010 No account **** or **** for ****)", false},
		{500, fault("wsse:FailedAuthentication", html.EscapeString(password)), "SOAP fault FailedAuthentication: **** (code 500010 ****)", true},
		{401, password, "HTTP 401: the credentials were refused", true},
		{503, "<html>" + password, "HTTP 503", false},
		{307, "", "HTTP 307, a redirect, which is never followed", false},
	} {
		var calls atomic.Int32
		_, err := call(t, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			w.Header().Set("Location", "/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		if err == nil || err.Error() != c.want || errors.Is(err, ErrUnauthorized) != c.unauthorized || calls.Load() != 1 {
			t.Errorf("%d calls gave %v, want %s", calls.Load(), err, c.want)
		}
	}
}

func TestCallStopsReadingAtTheLimit(t *testing.T) {
	reply, err := call(t, func(w http.ResponseWriter, _ *http.Request) {
		for block := make([]byte, 1<<20); ; {
			if _, err := w.Write(block); err != nil {
				return
			}
		}
	})
	if len(reply) != maxReplyBytes || !errors.Is(err, ErrIncomplete) {
		t.Errorf("got %d bytes, %v", len(reply), err)
	}
}

func FuzzFault(f *testing.F) {
	f.Add([]byte(fault("s:Client", "account 0012345, "+password)))
	f.Add([]byte(fault("s:Client", strings.Repeat("é", 2*maxShownRunes))))
	client := New(Config{Password: password})
	f.Fuzz(func(t *testing.T, body []byte) {
		text := client.refusal(http.StatusInternalServerError, body).Error()
		if strings.Contains(text, password) || strings.Contains(text, "0012345") || !utf8.ValidString(text) ||
			strings.ContainsFunc(text, unicode.IsControl) || utf8.RuneCountInString(text) > 10*maxShownRunes {
			t.Fatalf("%q is not fit to show", text)
		}
	})
}
