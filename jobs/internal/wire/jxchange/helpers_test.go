package jxchange

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"payrecon/recon"
)

const (
	password = "hunter-two"
	account  = "0012345678"
)

var (
	friday, _ = recon.ParseDate("2026-05-22")
	search    = Search{Account: account, Days: recon.Range{From: friday, To: friday}}
)

func tag(name, text string) string { return "<" + name + ">" + text + "</" + name + ">" }

func envelope(body string) string {
	return `<s:Envelope xmlns:s="http://schemas.xmlsoap.org/soap/envelope/"><s:Body>` + body + "</s:Body></s:Envelope>"
}

func entry(amount, side string, more ...string) string {
	return tag("AcctHistSrchRec", tag("DepHistSrchRec", tag("DepAcctId", tag("AcctId", "12345678")+tag("AcctType", "D"))+
		tag("PostDt", "2026-05-22")+tag("Amt", amount)+tag("TrnType", side)+strings.Join(more, "")))
}

func debit(id string) string { return entry("1.00", "D", tag("HistRecId", id)) }

func reply(header string, records ...string) string {
	return envelope(tag("AcctHistSrchResponse", tag("SrchMsgRsHdr", header)+tag("AcctHistSrchRecArray", strings.Join(records, ""))))
}

// paging leads to another page if there is a cursor.
func paging(total int, cursor string) string {
	return fmt.Sprintf("<MoreRec>%t</MoreRec><Cursor>%s</Cursor><TotRec>%d</TotRec>", cursor != "", cursor, total)
}

func message(element, code, category, text string) string {
	return tag(element, tag("ErrCode", code)+tag("ErrCat", category)+tag("ErrDesc", text))
}

func warning(code string) string {
	return tag("MsgRecInfoArray", message("MsgRec", code, "Warning", "No records"))
}

func fault(faultCode, code, text string) string {
	return envelope(tag("s:Fault", tag("faultcode", "s:"+faultCode)+tag("faultstring", "no: "+password)+
		tag("detail", tag("HdrFault", tag("FaultRecInfoArray", message("FaultMsgRec", code, "Error", text))))))
}

func serve(t *testing.T, config Config, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	config.URL, config.Username, config.Password = server.URL, "user", password
	if config.ClientID != "" {
		config.TokenURL = server.URL + "/token"
	}
	client := New(config)
	t.Cleanup(client.Close)
	return client
}

// replies gives each page in turn, and then the last for ever. It notes the requests.
func replies(requests *[]string, pages ...string) http.HandlerFunc {
	if requests == nil {
		requests = new([]string)
	}
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		page := pages[min(len(*requests), len(pages)-1)]
		*requests = append(*requests, r.Header.Get("SOAPAction")+string(body))
		if strings.Contains(page, "s:Fault") {
			w.WriteHeader(http.StatusInternalServerError)
		}
		_, _ = io.WriteString(w, page)
	}
}

// wantError checks that err says a thing, and gives nothing away.
func wantError(t *testing.T, err error, says string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), says) || strings.Contains(err.Error(), password) || strings.Contains(err.Error(), account[2:]) {
		t.Errorf("error is %v, want a discreet one that says %q", err, says)
	}
}
