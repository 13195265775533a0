package web

import (
	"bytes"
	"fmt"
	"html/template"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strings"
	"sync"
	"time"
	"unicode"
	"unicode/utf8"

	"payrecon/recon"
	"payrecon/sql/users"
)

// templates has each page, joined with the layout and the parts that pages share. Only a command
// that serves a page takes the time to parse them.
var templates = sync.OnceValue(func() map[string]*template.Template {
	shared := template.Must(template.New("layout.html").Funcs(template.FuncMap{
		"words": words, "sentence": sentence, "number": recon.Number, "plural": recon.Quantity, "clock": clock, "days": inWords,
		"person": person, "paymentURL": paymentURL[recon.ExceptionID], "reasonCodes": recon.ReasonCodes, "plain": plainly, "forOperator": forOperator,
	}).ParseFS(files, "templates/layout.html", "templates/standing.html", "templates/desk.html"))
	pages := map[string]*template.Template{}
	paths, _ := fs.Glob(files, "templates/*.html")
	for _, file := range paths {
		// A page's own parts are in a folder of its name.
		name := strings.TrimSuffix(file, ".html")
		parts, _ := fs.Glob(files, name+"/*.html")
		pages[path.Base(name)] = template.Must(template.Must(shared.Clone()).ParseFS(files, append(parts, file)...))
	}
	return pages
})

// frame is what every template gets. Page is its own.
type frame struct {
	Title, Section string
	Institution    recon.Institution
	Session        *users.Session
	// Notice says what was done, and Trouble what was not.
	Notice, Trouble string
	// ForOperator is what their words leave out.
	ForOperator string
	Page        any

	visit *visit
}

// May reports whether the person has a role.
func (f frame) May(role recon.Role) bool { return f.Session != nil && f.Session.Role.Includes(role) }

func (v *visit) render(name, title string, page any) error {
	section, _, _ := strings.Cut(strings.TrimPrefix(v.r.URL.Path, "/"), "/")
	f := frame{Title: title, Section: section, Institution: v.config.DB.Rules.Institution, Session: v.session, Page: page, visit: v}
	status := http.StatusOK
	if v.trouble != nil {
		status, f.Trouble = v.trouble.status, v.trouble.text
	} else if v.session != nil && v.session.Notice != "" {
		f.Notice = v.session.Notice
		if err := v.config.Users.SetNotice(v.ctx, v.token, ""); err != nil {
			return err
		}
	}
	f.ForOperator, f.Notice, f.Trouble = forOperator(f.Notice+f.Trouble), plainly(f.Notice), plainly(f.Trouble)
	var html bytes.Buffer
	if err := templates()[name].Execute(&html, f); err != nil {
		return err
	}
	typed, err := v.unsaved()
	if err != nil {
		return err
	}
	finished, err := finishForms(html.Bytes(), v.pageAddress(), typed)
	if err != nil {
		return err
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.WriteHeader(status)
	_, _ = v.w.Write(finished) // nobody is left to tell
	return nil
}

// words turns a code such as write_off into "Write off".
func words(code any) string { return capital(strings.ReplaceAll(fmt.Sprint(code), "_", " ")) }

func capital(text string) string {
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

// sentence makes one of an error's text.
func sentence(text any) string {
	return capital(strings.TrimSuffix(plainly(fmt.Sprint(text)), ".")) + "."
}

// clock shows a time in its own zone, which the store has made the institution's.
func clock(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format("2006-01-02 15:04 MST")
}

func inWords(days recon.Range) string {
	from, to := days.From.Start(time.UTC), days.To.Start(time.UTC)
	switch {
	case days.From == days.To:
		return to.Format("Monday, January 2, 2006")
	case from.Year() == to.Year():
		return from.Format("January 2") + " to " + to.Format("January 2, 2006")
	default:
		return from.Format("January 2, 2006") + " to " + to.Format("January 2, 2006")
	}
}

// person leaves out the account that an actor used.
func person(actor recon.Actor) string {
	name, _, _ := strings.Cut(string(actor), " (")
	return name
}

func paymentURL[ID ~string](id ID) string { return "/payments?id=" + url.QueryEscape(string(id)) }
