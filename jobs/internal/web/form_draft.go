package web

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"time"

	"payrecon/sql/users"
)

const (
	// draftLifetime is how long a form waits for its person to sign in again.
	draftLifetime = 24 * time.Hour
	// shownDraftLifetime outlasts a double click on the way back, whose first page is never seen.
	shownDraftLifetime = time.Minute
	// maxStrangersFormBytes has room for the longest list with every row selected.
	maxStrangersFormBytes = 512 << 10
)

// unsaved is a form that was sent and not acted on, to be put back on its page.
type unsaved struct {
	Action string
	Fields url.Values
	// Files are the names of those that came with it. A browser lets no page choose one.
	Files []string
	// Draft is set if it has waited for a sign-in.
	Draft bool
}

func (v *visit) sent() *unsaved {
	form := &unsaved{Action: v.r.URL.Path, Fields: v.r.PostForm}
	for _, field := range slices.Sorted(maps.Keys(v.files)) {
		form.Files = append(form.Files, v.files[field].Name)
	}
	return form
}

// pageAddress is that of the page that is shown, or from which a form was sent.
func (v *visit) pageAddress() string {
	if v.r.Method == http.MethodPost {
		return localPath(v.stamp().Page)
	}
	return (&url.URL{Path: v.r.URL.Path, RawQuery: v.r.URL.Query().Encode()}).String()
}

// drafts is the cookie that has the secret of this browser's drafts, and the page of the one that waits.
func (v *visit) drafts() url.Values {
	cookie, _ := url.ParseQuery(v.cookie(draftCookie)) // what cannot be read holds no draft
	return cookie
}

func (v *visit) draftParcel(secret string) users.Parcel {
	return v.config.Users.Parcel("draft", secret, v.pageAddress())
}

// signInAgain answers a post whose session has ended. The form is kept, and never acted on unseen.
func (v *visit) signInAgain() error {
	why, form := "you are not signed in any more, so nothing was done", v.sent()
	form.Draft = true
	draft, err := json.Marshal(form)
	if err != nil {
		return err
	}
	if v.stamp().Page != "" && len(draft) <= maxStrangersFormBytes && !form.Fields.Has("password") && v.r.URL.Path != "/signout" {
		secret := cmp.Or(v.drafts().Get("secret"), rand.Text())
		if err := v.draftParcel(secret).Put(v.ctx, bytes.NewReader(draft), v.now, draftLifetime, true); err != nil {
			return err
		}
		v.setCookie(draftCookie, url.Values{"secret": {secret}, "page": {v.pageAddress()}}.Encode(), draftLifetime)
		why += " yet. Sign in, and you will be back on your page with what you typed"
	}
	v.r.Form.Set("next", v.pageAddress())
	v.r.PostForm, v.files = nil, nil
	return v.retry(problem{http.StatusForbidden, why}, v.signInPage)
}

// unsaved is what belongs back on the page that is being shown, or nil.
func (v *visit) unsaved() (form *unsaved, err error) {
	if len(v.r.PostForm) > 0 {
		return v.sent(), nil
	}
	secret := v.drafts().Get("secret")
	if v.session == nil || secret == "" || v.trouble != nil {
		return nil, nil //nolint:nilerr // the page shows its trouble, and the draft waits
	}
	var draft bytes.Buffer
	parcel := v.draftParcel(secret)
	if state, err := parcel.Read(v.ctx, &draft, v.now); err != nil || state != users.ParcelFilled {
		return nil, err
	}
	if err := json.Unmarshal(draft.Bytes(), &form); err != nil {
		return nil, err
	}
	v.setCookie(draftCookie, url.Values{"secret": {secret}}.Encode(), draftLifetime)
	return form, parcel.ExpireBy(v.ctx, v.now.Add(shownDraftLifetime))
}

// dropDraft is for a post from a draft's page, which takes its place.
func (v *visit) dropDraft() error {
	if secret := v.drafts().Get("secret"); secret != "" && v.session != nil {
		return v.draftParcel(secret).Discard(v.ctx)
	}
	return nil
}
