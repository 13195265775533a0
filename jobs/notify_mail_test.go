package jobs

import (
	"io"
	"mime"
	"mime/quotedprintable"
	"net"
	netmail "net/mail"
	"net/textproto"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/mail"
	"payrecon/sql/ops"
)

// mailbox is an SMTP server on loopback.
type mailbox struct {
	refusing atomic.Bool
	mails    chan string
}

func (b *bench) receiveMail() *mailbox {
	box := &mailbox{mails: make(chan string, 10)}
	listener := must(new(net.ListenConfig).Listen(b.t.Context(), "tcp", "127.0.0.1:0"))
	b.t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			box.serve(textproto.NewConn(conn))
		}
	}()
	b.Notify.Email = mail.Config{
		Host: "127.0.0.1", Port: listener.Addr().(*net.TCPAddr).Port, From: "payrecon@bank.example", To: []string{"finance@bank.example"},
	}
	return box
}

func (box *mailbox) serve(conn *textproto.Conn) {
	defer conn.Close()
	for reply := "220 ready"; conn.PrintfLine("%s", reply) == nil; {
		switch line, err := conn.ReadLine(); {
		case err != nil:
			return
		case line == "QUIT":
			reply = "221 bye"
		case line == "DATA" && box.refusing.Load():
			reply = "451 not now"
		case line == "DATA" && conn.PrintfLine("354 go on") == nil:
			box.mails <- string(must(conn.ReadDotBytes()))
			fallthrough
		default:
			reply = "250 ok"
		}
	}
}

// only returns the subject and the body of the one mail that has come.
func (box *mailbox) only(t *testing.T) (subject, body string) {
	t.Helper()
	if len(box.mails) != 1 {
		t.Fatalf("%d mails came", len(box.mails))
	}
	m := must(netmail.ReadMessage(strings.NewReader(<-box.mails)))
	return must(new(mime.WordDecoder).DecodeHeader(m.Header.Get("Subject"))), string(must(io.ReadAll(quotedprintable.NewReader(m.Body))))
}

func TestFinanceIsMailedEachNightlyReportApartFromTheWebhook(t *testing.T) {
	t.Parallel()
	b := newBench(t)
	r, box := b.receiveHooks(), b.receiveMail()
	b.Notify.PublicURL = "https://payrecon.bank.example/"
	request := b.queue(2)[0]
	b.run(job.Dispatch)

	box.refusing.Store(true)
	b.clock.set((tuesday + 1).Start(newYork).Add(time.Hour))
	b.run(job.Pull, job.Poll, job.Report)
	equal(t, "result", b.attempt(job.Notify).Result, ops.Failed)
	equal(t, "reports by webhook", typesOf(r.take())[""], []string{"report.issued"})

	box.refusing.Store(false)
	b.clock.advance(time.Minute)
	b.run(job.Notify)
	equal(t, "webhooks repeated", r.take(), nil)
	subject, body := box.only(t)
	mentions(t, subject, "2026-06-02", "INCOMPLETE")
	mentions(t, body, "is INCOMPLETE", "Items: 2\n", "https://payrecon.bank.example/reports\n")
	equal(t, "holds account data", strings.Contains(body, request.DebtorAccount) || strings.Contains(body, request.DebtorName), false)

	b.report(tuesday, tuesday) // on demand, and so not mailed
	b.night(tuesday + 1)
	subject, body = box.only(t)
	mentions(t, subject, ": clean")
	mentions(t, body, "Matched: 2\n")
}
