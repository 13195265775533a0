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
	next := "/reports"
	err := v.importing.take(v, func() (err error) {
		if ticket := v.posted("checked"); ticket != "" {
			message, err = v.uploadChecked(ticket)
			return err
		}
		upload, file, err := v.postedUpload()
		if err != nil {
			return err
		}
		if message, err = v.config.Work.Import(v.ctx, upload); err != nil || !upload.DryRun {
			return err
		}
		ticket, err := v.keepChecked(upload, file)
		next += "?checked=" + ticket
		return err
	})
	if err != nil {
		return v.retry(err, v.reports)
	}
	return v.done(message, next)
}

func (v *visit) postedUpload() (upload Upload, file *postedFile, err error) {
	if file, err = v.attached("file"); err != nil || file == nil {
		return upload, nil, cmp.Or(err, refusef("choose a file to upload"))
	}
	upload = Upload{Kind: UploadKind(v.posted("kind")), Name: file.Name, Content: file.Open(), By: v.session.Name, DryRun: v.posted("dry_run") != ""}
	upload.Rail = recon.Rail(v.posted("rail"))
	switch dated := v.posted("from")+v.posted("to") != ""; {
	case upload.Kind != LedgerUpload && upload.Kind != StatementUpload && upload.Kind != BalancesUpload:
		err = refusef("say whether it is a ledger file or a statement, or holds the books' balances")
	case upload.Rail != "" && (upload.Kind == LedgerUpload || upload.Rail != recon.RTP && upload.Rail != recon.FedNow):
		err = refusef("the rail is RTP or FedNow, and goes only with a statement or balances")
	case dated && upload.Kind == BalancesUpload:
		err = refusef("a file of balances names its own days: leave the dates empty")
	case dated:
		upload.Covers, err = v.postedDays()
	}
	return upload, file, err
}
