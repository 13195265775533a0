package ees

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"

	"payrecon/fixtures/simulator"
)

const password = "hunter-two"

func search(t *testing.T, cursor string, handler http.HandlerFunc) (Page, error) {
	t.Helper()
	server := httptest.NewServer(handler)
	defer server.Close()
	return New(Config{
		URL: server.URL, SubscriptionID: "PC-1", Username: "user", Password: password, PageSize: 2,
		Now: func() time.Time { return now },
	}).Search(t.Context(), cursor)
}

func reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestSearchAsksForAPageAndReadsIt(t *testing.T) {
	body := searchReply("<SentRec>2</SentRec><MoreRec>True</MoreRec><Cursor>n&amp;xt</Cursor><TotRec>9</TotRec>"+
		"<MsgRecInfoArray><MsgRec><ErrCat>Warning</ErrCat></MsgRec></MsgRecInfoArray>", event("a"), event("b"))
	for cursor, element := range map[string]string{"": "", "<1>": "<Cursor>&lt;1&gt;</Cursor>"} {
		want := regexp.MustCompile(`<EESEventSrch xmlns="http://jackhenry.com/jxchange/JES/2008"><JESSrchMsgRqHdr><JESHdr>` +
			`<AuditUsrId>payrecon</AuditUsrId><AuditWsId>payrecon</AuditWsId><ConsumerProd>payrecon</ConsumerProd>` +
			`<ConsumerRqDtTime>2026-05-22T15:00:00.000Z</ConsumerRqDtTime><jXLogTrackingId>[-0-9a-f]{36}</jXLogTrackingId>` +
			`</JESHdr><MaxRec>2</MaxRec>` + element + `</JESSrchMsgRqHdr><SubscrpId>PC-1</SubscrpId></EESEventSrch>`)
		page, err := search(t, cursor, func(w http.ResponseWriter, r *http.Request) {
			if got, _ := io.ReadAll(r.Body); !want.Match(got) || r.Header.Get("SOAPAction") != `"http://jackhenry.com/ws/EESEventSrch"` {
				t.Errorf("got %v %s", r.Header, got)
			}
			fmt.Fprint(w, body)
		})
		if err != nil || ids(page.Events) != "ab" || !page.More || page.Cursor != "n&xt" || string(page.Raw) != body ||
			!page.Events[0].ReceivedAt.Equal(now) {
			t.Errorf("got %+v, %v", page, err)
		}
	}
}

func TestSearchKeepsWhatItCannotTrust(t *testing.T) {
	a := event("a")
	for says, body := range map[string]string{
		"gives no cursor":           searchReply("<MoreRec>true</MoreRec>", a),
		"is 2, but it holds 1":      searchReply("<SentRec>2</SentRec><MoreRec>1</MoreRec><Cursor>2</Cursor>", a),
		"not a number":              searchReply("<SentRec>one</SentRec>", a),
		"neither true nor false":    searchReply("<MoreRec>maybe</MoreRec>", a),
		"cursor is over":            searchReply("<Cursor>"+strings.Repeat("x", maxCursorBytes+1)+"</Cursor>", a),
		"code 7":                    searchReply("<MsgRec><ErrCode>7</ErrCode><ErrCat>Error</ErrCat></MsgRec>", a),
		"line 3: illegal character": searchReply("", a, event("\x00")),
		"nested over":               searchReply("", a, strings.Repeat("<x>", 99)),
	} {
		page, err := search(t, "1", reply(200, body))
		if !errors.Is(err, ErrUnreadable) || errors.Is(err, ErrRefusedCursor) || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %s", err, says)
		}
		if string(page.Raw) != body || ids(page.Events) != "a" || page.More || page.Cursor != "" {
			t.Errorf("%s: got %+v", says, page)
		}
	}
}

func TestSearchKeepsAPageThatBreaksOff(t *testing.T) {
	half, _, _ := strings.Cut(searchReply("", event("a"), event("cut")), "cut")
	page, err := search(t, "", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "9999")
		fmt.Fprint(w, half)
	})
	if !errors.Is(err, ErrUnreadable) || string(page.Raw) != half || ids(page.Events) != "a" {
		t.Errorf("got %+v, %v", page, err)
	}
}

func TestSearchTellsARefusedCursorFromOtherFailures(t *testing.T) {
	for _, c := range []struct {
		cursor  string
		handler http.HandlerFunc
		says    string
	}{
		{"1", reply(500, fault("Client")), "refused the cursor"},
		{"1", reply(200, fault("Server")), "refused the cursor"},
		{"1", reply(200, searchReply("<MsgRec><ErrCat>Error</ErrCat></MsgRec>")), "refused the cursor"},
		{"", reply(500, fault("Client")), "ees.subscription_id"},
		{"1", reply(500, fault("FailedAuthentication")), "PAYRECON_EES_PASSWORD"},
		{"1", reply(401, ""), "PAYRECON_EES_PASSWORD"},
		{"1", reply(503, "<html/>"), "HTTP 503"},
		{"1", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "ees.url"},
	} {
		_, err := search(t, c.cursor, c.handler)
		if err == nil || !strings.Contains(err.Error(), c.says) || strings.Contains(err.Error(), password) ||
			errors.Is(err, ErrRefusedCursor) != (c.says == "refused the cursor") || errors.Is(err, ErrUnreadable) {
			t.Errorf("got %v, want %s", err, c.says)
		}
	}
}

func TestPagingThroughTheSimulator(t *testing.T) {
	var elapsed atomic.Int64
	clock := func() time.Time { return now.Add(time.Duration(elapsed.Load())) }
	sim, err := simulator.Start(simulator.Config{Seed: 1, Now: clock})
	if err != nil {
		t.Fatal(err)
	}
	defer sim.Close()
	var settings struct {
		EES struct {
			Username       string
			SubscriptionID string `toml:"subscription_id"`
		}
	}
	if err := toml.Unmarshal([]byte(sim.Settings("")), &settings); err != nil {
		t.Fatal(err)
	}
	client := New(Config{
		URL: sim.URLs().EES, SubscriptionID: settings.EES.SubscriptionID, Username: settings.EES.Username,
		Password: sim.Secrets()["PAYRECON_EES_PASSWORD"], PageSize: 2, Now: clock,
	})
	for range 5 {
		sim.Receive()
	}
	elapsed.Add(int64(time.Minute))

	trackIDs := map[string]string{}
	for page := (Page{More: true}); page.More; {
		if page, err = client.Search(t.Context(), page.Cursor); err != nil {
			t.Fatal(err)
		}
		for _, e := range page.Events {
			trackIDs[e.UniqueID] = string(e.TrackID)
		}
	}
	for _, raised := range sim.Books().Events {
		if got, ok := trackIDs[strings.ToLower(raised.ID)]; !ok || got != raised.TrackID {
			t.Errorf("%+v was read with the track id %q", raised, got)
		}
	}
	if _, err := client.Search(t.Context(), "stale"); !errors.Is(err, ErrRefusedCursor) || len(trackIDs) < 5 {
		t.Errorf("after %d events, a stale cursor gave %v", len(trackIDs), err)
	}
}

func TestSearchDropsOnlyAReplyThatSurelyHoldsNoEvent(t *testing.T) {
	script := `<script>addEventListener("load", () => track({"event": "outage"}))</script>` + strings.Repeat("<p>Back soon.", 1000)
	for body, kept := range map[string]bool{
		"":                    false,
		"Service unavailable": false,
		`{"error": "The Enterprise Event System is down for maintenance"}`:   false,
		"<maintenance until='02:00'/>":                                       false,
		"<!DOCTYPE html>\n<title>EESEventSrch is down</title>" + script:      false,
		"<!-- gateway -->\n<HTML lang=fr>Ferm\xe9" + script:                  false,
		"<html><pre>&lt;EESEventInfo&gt;&lt;EventUniqueId&gt;a</pre></html>": true,
		"<html>" + event("a"):                                                  true,
		`{"events": [{"id": "a"}]}`:                                            true,
		"<Reply><EventRec><Id>a</Id></EventRec></Reply>":                       true,
		base64.StdEncoding.EncodeToString([]byte(searchReply("", event("a")))): true,
		"\x1f\x8b\x08 packed":                                                  true,
		"<\x00E\x00E\x00S\x00":                                                 true,
		strings.Repeat("a,2026-06-02,100.00\n", 1000):                          true,
		searchReply("<SentRec>2</SentRec>"):                                    true,
	} {
		page, err := search(t, "", reply(200, body))
		if err == nil || errors.Is(err, ErrUnreadable) != kept || kept && string(page.Raw) != body {
			t.Errorf("%.80q: got %v, want it kept: %t", body, err, kept)
		}
	}
}
