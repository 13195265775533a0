package web

import (
	"cmp"
	"io"

	"payrecon/recon"
)

// UploadKind says what a file holds.
type UploadKind string

// The kinds. A file of payments is not among them.
const (
	LedgerUpload    UploadKind = "ledger"
	StatementUpload UploadKind = "statement"
	BalancesUpload  UploadKind = "balances"
)

// Upload is a file that a person brings.
type Upload struct {
	Kind    UploadKind
	Name    string
	Content io.Reader
	By      recon.Actor
	// Covers, when set, are the days of which a ledger file holds every posting, or a table of items every item.
	Covers recon.Range
	// Rail, when set, is that of a table of the network's or of balances that names none.
	Rail   recon.Rail
	DryRun bool
}

func (v *visit) upload() error {
	var message string
	err := v.importing.take(v, func() (err error) { message, err = v.receive(); return err })
	if err != nil {
		return v.retry(err, v.reports)
	}
	return v.done(message, "/reports")
}

func (v *visit) receive() (string, error) {
	file, err := v.attached("file")
	if err != nil || file == nil {
		return "", cmp.Or(err, refusef("choose a file to upload"))
	}
	upload := Upload{Kind: UploadKind(v.posted("kind")), Name: file.Name, Content: file.Open(), By: v.session.Name, DryRun: v.posted("dry_run") != ""}
	upload.Rail = recon.Rail(v.posted("rail"))
	switch dated := v.posted("from")+v.posted("to") != ""; {
	case upload.Kind != LedgerUpload && upload.Kind != StatementUpload && upload.Kind != BalancesUpload:
		return "", refusef("say whether it is a ledger file or a statement, or holds the books' balances")
	case upload.Rail != "" && (upload.Kind == LedgerUpload || upload.Rail != recon.RTP && upload.Rail != recon.FedNow):
		return "", refusef("the rail is RTP or FedNow, and goes only with a statement or balances")
	case dated && upload.Kind == BalancesUpload:
		return "", refusef("a file of balances names its own days: leave the dates empty")
	case dated:
		if upload.Covers, err = v.postedDays(); err != nil {
			return "", err
		}
	}
	return v.config.Work.Import(v.ctx, upload)
}
