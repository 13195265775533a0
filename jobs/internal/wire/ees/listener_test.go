package ees

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const pushHeader = `<j:JESHdr xmlns:j="http://jackhenry.com/jxchange/JES/2008" xmlns:i="urn:i">
	<j:AuditUsrId>a&amp;b</j:AuditUsrId><j:Ver_1/><j:When i:nil="true"/><Other xmlns="urn:o"><In>1</In></Other></j:JESHdr>`

func push(passwordXML, events string) string {
	return `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header><o:Security xmlns:o="urn:o"><o:UsernameToken>` +
		`<o:Username>user</o:Username><o:Password Type="a/b#c">` + passwordXML + `</o:Password></o:UsernameToken></o:Security></s:Header>` +
		`<s:Body><EESEventAdd><JESMsgRqHdr>` + pushHeader + `</JESMsgRqHdr>` + events + `</EESEventAdd></s:Body></s:Envelope>`
}

type pushed struct {
	status int
	header http.Header
	answer string
	kept   []string
}

func deliver(t *testing.T, body io.Reader, keepErr error, prepare func(*http.Request)) pushed {
	t.Helper()
	var got pushed
	server := httptest.NewServer(Listener{
		Username: "user", Password: password, Now: func() time.Time { return now },
		Keep: func(_ context.Context, raw []byte) error {
			got.kept = append(got.kept, string(raw))
			return keepErr
		},
	})
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL, body)
	if prepare != nil {
		prepare(request)
	}
	response, err := server.Client().Do(request)
	if err != nil {
		t.Fatal(err)
	}
	answer, _ := io.ReadAll(response.Body)
	response.Body.Close()
	server.Close()
	got.status, got.header, got.answer = response.StatusCode, response.Header, string(answer)
	return got
}

func basic(secret string) func(*http.Request) {
	return func(r *http.Request) { r.SetBasicAuth("user", secret) }
}

func TestAPushIsKeptAndAcknowledgedExactly(t *testing.T) {
	const oasis = "http://docs.oasis-open.org/wss/2004/01/oasis-200401-wss-wssecurity-"
	const want = xml.Header + `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Header>` +
		`<Security xmlns="` + oasis + `secext-1.0.xsd" s:mustUnderstand="1"><u:Timestamp xmlns:u="` + oasis + `utility-1.0.xsd" u:Id="_0">` +
		`<u:Created>2026-05-22T15:00:00.000Z</u:Created><u:Expires>2026-05-22T15:05:00.000Z</u:Expires></u:Timestamp></Security></s:Header>` +
		`<s:Body><EESEventAddResponse xmlns="http://jackhenry.com/jxchange/JES/2008"><JESMsgRsHdr><JESHdr><AuditUsrId>a&amp;b</AuditUsrId>` +
		`<Ver_1></Ver_1><When xmlns:_="urn:i" _:nil="true"></When><Other xmlns="urn:o"><In>1</In></Other>` +
		`</JESHdr></JESMsgRsHdr></EESEventAddResponse></s:Body></s:Envelope>`
	events := array(event("a", datum("Note", "<![CDATA[<Password>"+password+"]]>")))
	for _, events := range []string{events, "<EESEventInfoArray><a></b>\x00&", ""} {
		for _, spelt := range []string{password, "hunter&#45;two", "<![CDATA[hunter]]>-<!--</o:Password>-->two"} {
			got := deliver(t, strings.NewReader(push(spelt, events)), nil, nil)
			if got.status != http.StatusOK || got.answer != want || got.header.Get("Content-Type") != "text/xml; charset=utf-8" ||
				len(got.kept) != 1 || got.kept[0] != push("****", events) {
				t.Errorf("got %+v", got)
			}
		}
	}
}

func TestWhatIsKeptCanBeReadAndHasNoPassword(t *testing.T) {
	text := push(password, array(event("é"), strings.Repeat(" ", maxOpeningBytes), event("b")))
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="utf-16"?>` + text)
	latin := `<?xml version="1.0" encoding="iso-8859-1"?>` + strings.ReplaceAll(text, "é", "\xE9")
	for _, body := range []string{text, utf8Mark + text, wide, latin} {
		kept := strings.Join(deliver(t, strings.NewReader(body), nil, nil).kept, "")
		if events, err := readAll(kept); err != nil || ids(events) != "éb" || !strings.Contains(kept, ">****<") {
			t.Errorf("read %q, %v from %.300q", ids(events), err, kept)
		}
	}
}

func TestBasicCredentialsLetInEvenWhatIsNotXML(t *testing.T) {
	got := deliver(t, strings.NewReader("<a></b><Password>"+password), nil, basic(password))
	if got.status != http.StatusOK || !strings.Contains(got.answer, "<JESHdr></JESHdr>") || strings.Join(got.kept, "") != "<a></b><Password>****" {
		t.Errorf("got %+v", got)
	}
}

func TestARefusedPushKeepsNothing(t *testing.T) {
	good := push(password, array(event("a")))
	for name, c := range map[string]struct {
		body    string
		prepare func(*http.Request)
		status  int
		says    string
	}{
		"wrong token":   {push(password+"x", ""), nil, 500, "FailedAuthentication"},
		"wrong user":    {strings.Replace(good, ">user<", ">other<", 1), nil, 500, "FailedAuthentication"},
		"wrong Basic":   {array(), basic("x"), 401, "FailedAuthentication"},
		"none":          {array(), nil, 401, "FailedAuthentication"},
		"token in body": {envelope(good), nil, 401, "FailedAuthentication"},
		"GET":           {good, func(r *http.Request) { r.Method = http.MethodGet }, 405, "POST"},
		"compressed":    {good, func(r *http.Request) { r.Header.Set("Content-Encoding", "gzip") }, 415, "compressed"},
		"too large":     {good + strings.Repeat(" ", maxDeliveryBytes+1-len(good)), nil, 413, "64 MiB"},
	} {
		got := deliver(t, strings.NewReader(c.body), nil, c.prepare)
		if got.status != c.status || got.kept != nil || !strings.Contains(got.answer, "<s:Fault") || !strings.Contains(got.answer, c.says) ||
			(got.header.Get("WWW-Authenticate") != "") != (c.status == 401) {
			t.Errorf("%s: got %d %s, and kept %d", name, got.status, got.answer, len(got.kept))
		}
	}
	if (Listener{}).admits(credentials{}) {
		t.Error("a listener with no password lets in a sender with none")
	}
}

func TestAFailureToKeepIsAFault(t *testing.T) {
	got := deliver(t, strings.NewReader(push(password, array())), errors.New("database down"), nil)
	if got.status != http.StatusInternalServerError || !strings.Contains(got.answer, "s:Server") ||
		strings.Contains(got.answer, "database") || strings.Contains(got.answer, "EESEventAddResponse") {
		t.Errorf("got %+v", got)
	}
}

func TestTheSOAPActionCanBeOverridden(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("SOAPAction") == `"urn:search"` {
			reply(200, searchReply(""))(w, r)
		}
	}))
	defer server.Close()
	config := Config{URL: server.URL, SOAPAction: `"urn:search"`}
	if _, err := New(config).Search(t.Context(), ""); err != nil || Assumptions(config)[0].Value != "urn:search" {
		t.Errorf("got %v and %v", err, Assumptions(config)[0])
	}
}

// With good credentials, anything is kept and gets a well-formed acknowledgement.
func FuzzListener(f *testing.F) {
	f.Add([]byte(push(password, array(event("a")))))
	f.Add([]byte(`<JESHdr><a:b c:d="1" xml:lang="en">x</a:b></JESHdr>`))
	f.Fuzz(func(t *testing.T, body []byte) {
		kept := 0
		request, answer := httptest.NewRequest(http.MethodPost, "/ees", bytes.NewReader(body)), httptest.NewRecorder()
		basic(password)(request)
		Listener{Username: "user", Password: password, Keep: func(context.Context, []byte) error { kept++; return nil }}.ServeHTTP(answer, request)
		var read struct {
			Header *struct{} `xml:"Body>EESEventAddResponse>JESMsgRsHdr>JESHdr"`
		}
		if err := xml.Unmarshal(answer.Body.Bytes(), &read); err != nil || read.Header == nil || kept != 1 {
			t.Fatalf("kept %d and answered %s: %v", kept, answer.Body, err)
		}
	})
}
