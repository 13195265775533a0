package web

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// stampField is added to every form that posts.
const stampField = "_form"

// stamp tells of the form from which a post came. It is zero for a program's post.
type stamp struct {
	// Once differs for every rendering of a form.
	Once, Page string
	// Texts name the fields that people type into.
	Texts []string
}

func (s stamp) String() string {
	return url.Values{"once": {s.Once}, "page": {s.Page}, "text": s.Texts}.Encode()
}

func stampOf(fields url.Values) stamp {
	parts, _ := url.ParseQuery(fields.Get(stampField)) // what cannot be read is no stamp
	return stamp{parts.Get("once"), parts.Get("page"), parts["text"]}
}

func (v *visit) stamp() stamp { return stampOf(v.r.PostForm) }

// element is a start tag and the text that follows it, as written. Only one that is changed is written anew.
type element struct {
	html.Token
	tag, rest string
	// within is the select of an option, and the details around any other control.
	within *element
}

func (e *element) get(name string) (value string, has bool) {
	for _, attribute := range e.Attr {
		if attribute.Key == name {
			return attribute.Val, true
		}
	}
	return "", false
}

func (e *element) attr(name string) string { value, _ := e.get(name); return value }

// set gives an attribute a value, or removes it. It reports whether that was a change.
func (e *element) set(name, value string, present bool) bool {
	if old, had := e.get(name); had == present && (old == value || !present) {
		return false
	}
	if e.Attr = slices.DeleteFunc(e.Attr, func(a html.Attribute) bool { return a.Key == name }); present {
		e.Attr = append(e.Attr, html.Attribute{Key: name, Val: value})
	}
	e.tag = e.String()
	return true
}

// text is what an option or a textarea holds.
func (e *element) text() string {
	text, _, _ := strings.Cut(e.rest, "<")
	return html.UnescapeString(text)
}

func (e *element) isTyped() bool {
	return e.DataAtom == atom.Textarea || e.DataAtom == atom.Input && slices.Contains([]string{"", "text", "search"}, e.attr("type"))
}

// htmlForm is a form that posts, with its inputs, textareas, options and buttons.
type htmlForm struct {
	*element
	controls []*element
}

// splitPage cuts a page at the tags that matter to forms. The templates close every element.
func splitPage(page []byte) (elements []*element, forms []*htmlForm, main *element) {
	var form *htmlForm
	var details, list *element
	tokens, last := html.NewTokenizer(bytes.NewReader(page)), &element{}
	elements = append(elements, last)
	restFrom, at := 0, 0
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		from := at
		if at += len(tokens.Raw()); kind != html.StartTagToken && kind != html.EndTagToken {
			continue
		}
		e := &element{Token: tokens.Token(), within: details}
		switch tag := e.DataAtom; {
		case kind == html.EndTagToken:
			switch name := e.Data; {
			case name == "form":
				form = nil
			case name == "select":
				list = nil
			case name == "details" && details != nil:
				details = details.within
			}
			continue
		case tag == atom.Main:
			main = e
		case tag == atom.Details:
			details = e
		case tag == atom.Form && e.attr("method") == "post":
			form = &htmlForm{element: e}
			forms = append(forms, form)
		case form != nil && tag == atom.Select:
			list = e
		case list != nil && tag == atom.Option:
			e.within, form.controls = list, append(form.controls, e)
		case form != nil && (tag == atom.Input || tag == atom.Textarea || tag == atom.Button):
			form.controls = append(form.controls, e)
		default:
			continue
		}
		last.rest, e.tag = string(page[restFrom:from]), string(page[from:at])
		elements, last, restFrom = append(elements, e), e, at
	}
	last.rest = string(page[restFrom:])
	return elements, forms, main
}

// finishForms stamps each form of a page, and puts back what was typed. No template need do either.
func finishForms(page []byte, address string, typed *unsaved) ([]byte, error) {
	elements, forms, main := splitPage(page)
	if typed != nil {
		banner, err := putBack(forms, typed)
		if err != nil {
			return nil, err
		}
		main.rest = banner + main.rest
	}
	for _, form := range forms {
		s := stamp{Once: rand.Text(), Page: address}
		for _, control := range form.controls {
			if control.isTyped() {
				s.Texts = append(s.Texts, control.attr("name"))
			}
		}
		form.rest = fmt.Sprintf(`<input type="hidden" name="%s" value="%s">%s`, stampField, html.EscapeString(s.String()), form.rest)
	}
	var out bytes.Buffer
	for _, e := range elements {
		out.WriteString(e.tag)
		out.WriteString(e.rest)
	}
	return out.Bytes(), nil
}

// putBack fills in the form that was sent, and gives a banner for what no field can hold.
func putBack(forms []*htmlForm, typed *unsaved) (string, error) {
	var home *htmlForm
	best := 0
	for _, form := range forms {
		if likeness := form.likeness(typed); likeness > best {
			home, best = form, likeness
		}
	}
	var filled []string
	if home != nil {
		filled = home.fill(typed.Fields)
	}
	banner := struct {
		*unsaved
		Homeless []string
	}{unsaved: typed}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(stampOf(typed.Fields).Texts))) {
		if text := oneLine(typed.Fields.Get(name)); text != "" && !slices.Contains(filled, name) {
			banner.Homeless = append(banner.Homeless, text)
		}
	}
	var out strings.Builder
	err := templates()["unsaved"].ExecuteTemplate(&out, "unsaved", banner)
	return out.String(), err
}

// likeness is 0 for a form that cannot be the one that was sent: it posts elsewhere, lacks the button that
// was pressed, or is about something else. Otherwise it grows with the fields that they share.
func (f *htmlForm) likeness(typed *unsaved) int {
	if action, _, _ := strings.Cut(f.attr("action"), "?"); action != typed.Action {
		return 0
	}
	shared, agrees := map[string]bool{}, map[string]bool{}
	for _, control := range f.controls {
		name, value := control.field()
		sent := typed.Fields[name]
		if len(sent) == 0 {
			continue
		}
		shared[name] = true
		// A list is the same form whichever rows it has now, and a target the same on whatever basis.
		if (control.DataAtom == atom.Button || control.attr("type") == "hidden") && name != "shown" {
			agrees[name] = agrees[name] || value == sent[0] || name == "target" && parseTarget(value).ID == parseTarget(sent[0]).ID
		}
	}
	for _, agreed := range agrees {
		if !agreed {
			return 0
		}
	}
	return 1 + len(shared)
}

// field is the name and the value that a control sends.
func (e *element) field() (name, value string) {
	value, stated := e.get("value")
	switch {
	case e.DataAtom == atom.Option && stated:
		return e.within.attr("name"), value
	case e.DataAtom == atom.Option:
		return e.within.attr("name"), oneLine(e.text())
	case e.DataAtom == atom.Textarea:
		value = e.text()
	case !stated && (e.attr("type") == "checkbox" || e.attr("type") == "radio"):
		value = "on"
	}
	return e.attr("name"), value
}

// fill gives the controls what was sent, and names those that now hold its text.
func (f *htmlForm) fill(fields url.Values) (filled []string) {
	sent := map[[2]string]bool{}
	for name, values := range fields {
		for _, value := range values {
			sent[[2]string{name, value}] = true
		}
	}
	for _, control := range f.controls {
		name, value := control.field()
		text, changed := strings.ToValidUTF8(fields.Get(name), "\uFFFD"), false
		switch kind := control.attr("type"); {
		case kind == "checkbox" || kind == "radio":
			changed = control.set("checked", "", sent[[2]string{name, value}])
		case !fields.Has(name) || control.DataAtom == atom.Button || kind == "hidden" || kind == "password" || kind == "file":
		case control.DataAtom == atom.Option:
			changed = control.set("selected", "", sent[[2]string{name, value}]) && value != ""
		case control.DataAtom == atom.Textarea:
			_, after, _ := strings.Cut(control.rest, "<")
			control.rest = html.EscapeString(text) + "<" + after
			changed, filled = text != value, append(filled, name)
		default:
			changed, filled = text != value && control.set("value", text, true), append(filled, name)
		}
		for around := control.within; changed && around != nil; around = around.within {
			if around.DataAtom == atom.Details {
				around.set("open", "", true)
			}
		}
	}
	return filled
}
