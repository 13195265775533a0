package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html/atom"
)

// filledForm is a page's form as a browser would send it.
type filledForm struct {
	action string
	fields url.Values
}

// form fills in the first form that has a button with the text. Each name is followed by its value,
// and replaces what the page has.
func (p page) form(button string, changes ...string) filledForm {
	p.t.Helper()
	_, forms, _ := splitPage(p.body)
	for _, form := range forms {
		at := slices.IndexFunc(form.controls, func(e *element) bool { return e.DataAtom == atom.Button && oneLine(e.text()) == button })
		if at < 0 {
			continue
		}
		filled := filledForm{form.attr("action"), url.Values{}}
		if action, own := form.controls[at].get("formaction"); own {
			filled.action = action
		}
		for i, control := range form.controls {
			name, value := control.field()
			_, checked := control.get("checked")
			_, selected := control.get("selected")
			switch kind := control.attr("type"); {
			case name == "" || kind == "file" || control.DataAtom == atom.Button && i != at || (kind == "checkbox" || kind == "radio") && !checked:
			case control.DataAtom != atom.Option:
				filled.fields.Add(name, value)
			case selected || !filled.fields.Has(name):
				filled.fields.Set(name, value)
			}
		}
		for i := 0; i < len(changes); i += 2 {
			filled.fields.Del(changes[i])
		}
		for i := 0; i < len(changes); i += 2 {
			filled.fields.Add(changes[i], changes[i+1])
		}
		return filled
	}
	p.t.Fatalf("%s has no button %q: %s", p.url, button, p.text())
	return filledForm{}
}

func (u *browser) sendForm(f filledForm) page {
	return u.send(http.MethodPost, f.action, "application/x-www-form-urlencoded", strings.NewReader(f.fields.Encode()))
}

// submit presses a button of a page.
func (u *browser) submit(p page, button string, changes ...string) page {
	u.Helper()
	return u.sendForm(p.form(button, changes...))
}
