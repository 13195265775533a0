package web

import (
	"bytes"
	"context"
	"encoding/gob"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"payrecon/sql/users"
)

const (
	// answerLifetime is how long a post's repeat gets its answer.
	answerLifetime = 24 * time.Hour
	// briefLifetime covers only a double click. After a download or a failure, a later click asks for a new answer.
	briefLifetime = 10 * time.Second
	// strangersAnswerLifetime is under draftLifetime, so that sign-ins are forgotten before drafts are.
	strangersAnswerLifetime = time.Minute
	answerPollInterval      = 100 * time.Millisecond
)

var errAnswerLost = problem{http.StatusConflict, "payrecon stopped while it was working on that, so it may or may not have been saved: look before you send it again"}

// answer is a whole response, and the notice that it left for the next page.
type answer struct {
	Status  int
	Headers http.Header
	Body    []byte
	Notice  string
}

// recorder holds an answer back from the browser.
type recorder struct {
	*answer
	browser http.ResponseWriter
}

func (r recorder) Header() http.Header         { return r.Headers }
func (r recorder) WriteHeader(status int)      { r.Status = status }
func (r recorder) Unwrap() http.ResponseWriter { return r.browser }
func (r recorder) Write(p []byte) (int, error) { r.Body = append(r.Body, p...); return len(p), nil }

// once serves a post, unless this browser has sent the same from the same rendering of its form. Then
// it gives that post's answer, waiting for it if need be. A post without a stamp is always served.
func (v *visit) once(serve func() error) error {
	form, stranger := v.r.PostForm.Encode(), v.session == nil
	if v.stamp().Once == "" || stranger && len(form) > maxStrangersFormBytes {
		return serve()
	}
	secret := []string{"answer", v.cookie(sessionCookie), v.r.URL.RequestURI(), form}
	for _, field := range slices.Sorted(maps.Keys(v.files)) {
		secret = append(secret, field, v.files[field].Name, string(v.files[field].SHA256[:]))
	}
	parcel, lifetime := v.config.Users.Parcel(secret...), answerLifetime
	if stranger {
		lifetime = strangersAnswerLifetime
	}

	// A second click drops the first one's connection, which must not stop the work that it will wait for.
	detached, cancel := context.WithTimeout(context.WithoutCancel(v.ctx), slowRequestTime)
	defer cancel()
	switch first, err := parcel.Promise(detached, v.now, lifetime, stranger); {
	case err != nil:
		return err
	case !first:
		return v.repeat(parcel)
	}
	defer every(users.PromiseLifetime/4, func() { v.warn("a post's promise cannot be renewed", parcel.Renew(detached)) })()

	given := v.record(detached, serve)
	if given.Headers.Get("Content-Disposition") != "" || given.Status >= http.StatusInternalServerError {
		lifetime = briefLifetime
	}
	var packed bytes.Buffer
	err := gob.NewEncoder(&packed).Encode(given)
	if err == nil {
		err = parcel.Fill(detached, &packed, v.config.Now().Add(lifetime))
	}
	v.warn("a post's answer cannot be kept", err)
	v.give(given)
	return nil
}

// record serves a post under ctx, and holds its answer back.
func (v *visit) record(ctx context.Context, serve func() error) *answer {
	given, browser, request := &answer{Status: http.StatusOK, Headers: http.Header{}}, v.w, v.ctx
	v.w, v.ctx = recorder{given, browser}, ctx
	v.conclude(serve())
	v.w, v.ctx, given.Notice = browser, request, v.notice
	return given
}

func (v *visit) repeat(parcel users.Parcel) error {
	v.allowTime()
	for {
		var packed bytes.Buffer
		switch state, err := parcel.Read(v.ctx, &packed, v.now); {
		case err != nil:
			return err
		case state == users.ParcelFilled:
			return v.giveAgain(&packed)
		case state != users.ParcelPromised:
			return errAnswerLost
		}
		select {
		case <-time.After(answerPollInterval):
		case <-v.ctx.Done():
			return v.ctx.Err()
		}
	}
}

func (v *visit) giveAgain(packed *bytes.Buffer) error {
	var given answer
	if err := gob.NewDecoder(packed).Decode(&given); err != nil {
		return fmt.Errorf("read a post's answer: %w", err)
	}
	// The first notice may have gone to a page that the browser never showed.
	if given.Notice != "" {
		if err := v.tell(given.Notice); err != nil {
			return err
		}
	}
	v.give(&given)
	return nil
}

func (v *visit) give(a *answer) {
	maps.Copy(v.w.Header(), a.Headers)
	v.w.WriteHeader(a.Status)
	_, _ = v.w.Write(a.Body) // nobody is left to tell
}

func (s *Site) warn(what string, err error) {
	if err != nil {
		s.config.Log.Warn(what, "error", err)
	}
}

// every calls beat at intervals. When stop returns, the last call is over.
func every(interval time.Duration, beat func()) (stop func()) {
	stopping := make(chan struct{})
	go func() {
		for {
			select {
			case <-time.After(interval):
				beat()
			case <-stopping:
				return
			}
		}
	}()
	return func() { stopping <- struct{}{} }
}
