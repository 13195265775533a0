package web

import (
	"errors"
	"fmt"
	"mime"
	"net/http"
	"strconv"

	"payrecon/recon"
	"payrecon/sql/reports"
)

// attachEvidence is posted from a payment's page, which the address names as that page's own does.
func (v *visit) attachEvidence() error {
	file, err := v.attached("evidence")
	if err == nil && file == nil {
		err = refusef("choose a file to attach")
	}
	if err == nil {
		err = v.atDesk(func(desk Desk) error {
			return desk.Attach(v.ctx, reports.Attachment{By: v.session.Person, Target: parseTarget(v.posted("target")), Name: file.Name, Content: file.Open()})
		})
	}
	if err != nil {
		return v.retry(err, v.payment)
	}
	return v.done(fmt.Sprintf("Attached %s. It is kept for good, and the approver sees it with the explanation.", file.Name), paymentURL(v.query("id")))
}

// downloadEvidence never says what a file is, so that no browser shows or runs it as part of these pages.
func (v *visit) downloadEvidence() error {
	return v.downloading.take(v, func() error {
		file, content, err := v.config.Reports.Evidence(v.ctx, serial(v.r.PathValue("id")))
		if errors.Is(err, reports.ErrNoSuchEvidence) {
			return problem{http.StatusNotFound, err.Error()}
		} else if err != nil {
			return err
		}
		if err := v.config.DB.LogAccess(v.ctx, v.action(recon.Download, fmt.Sprint("evidence ", file.ID), file.String())); err != nil {
			return err
		}
		header := v.w.Header()
		header.Set("Content-Type", "application/octet-stream")
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
		header.Set("Content-Length", strconv.Itoa(len(content)))
		_, _ = v.w.Write(content) // nobody is left to tell
		return nil
	})
}
