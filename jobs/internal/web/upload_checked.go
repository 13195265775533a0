package web

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"io"
	"net/http"
	"time"

	"payrecon/sql/users"
)

// checkedLifetime is how long a file that passed its check waits to be uploaded.
const checkedLifetime = time.Hour

var errCheckGone = problem{http.StatusGone, "the file that you checked has been uploaded already, or has waited for over an hour: look, and choose it again if need be"}

// checkedUpload is a file that passed its check, with the choices under which it did. Its content is kept apart.
type checkedUpload struct {
	Upload
	Ticket string
}

// checkedParcels are the person's own, so a ticket is of no use to anyone else.
func (v *visit) checkedParcels(ticket string) (choices, content users.Parcel) {
	return v.config.Users.Parcel("choices", v.session.User, ticket), v.config.Users.Parcel("content", v.session.User, ticket)
}

// keepChecked holds on to the file, because a browser lets no page choose it again.
func (v *visit) keepChecked(upload Upload, file *postedFile) (ticket string, err error) {
	upload.Content, upload.DryRun, ticket = nil, false, rand.Text()
	described, err := json.Marshal(checkedUpload{upload, ticket})
	if err != nil {
		return "", err
	}
	choices, content := v.checkedParcels(ticket)
	if err := content.Put(v.ctx, file.Open(), v.now, checkedLifetime, false); err != nil {
		return "", err
	}
	return ticket, choices.Put(v.ctx, bytes.NewReader(described), v.now, checkedLifetime, false)
}

// checked is nil unless the ticket's file still waits.
func (v *visit) checked(ticket string) (checked *checkedUpload, err error) {
	if ticket == "" {
		return nil, nil
	}
	var described bytes.Buffer
	choices, _ := v.checkedParcels(ticket)
	if state, err := choices.Read(v.ctx, &described, v.now); err != nil || state != users.ParcelFilled {
		return nil, err
	}
	err = json.Unmarshal(described.Bytes(), &checked)
	return checked, err
}

// uploadChecked takes nothing from the form but the ticket.
func (v *visit) uploadChecked(ticket string) (message string, err error) {
	checked, err := v.checked(ticket)
	if err != nil {
		return "", err
	} else if checked == nil {
		return "", errCheckGone
	}
	choices, content := v.checkedParcels(ticket)
	from, to := io.Pipe()
	defer from.Close()
	go func(ctx context.Context, now time.Time) {
		state, err := content.Read(ctx, to, now)
		if err == nil && state != users.ParcelFilled {
			err = errCheckGone
		}
		to.CloseWithError(err)
	}(v.ctx, v.now)
	checked.Content, checked.By = from, v.session.Name
	if message, err = v.config.Work.Import(v.ctx, checked.Upload); err == nil {
		for _, parcel := range []users.Parcel{choices, content} {
			v.warn("a checked file cannot be discarded", parcel.Discard(v.ctx))
		}
	}
	return message, err
}
