package ees

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestSalvageCarriesOnAfterAnEventThatCannotBeParsed(t *testing.T) {
	a, b, c := event("a"), event("b"), event("c")
	bad := func(value string) string { return event("x", datum("DrCustName", value)) }
	amp := bad("Birch & Sons")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(array(amp, a))
	for name, tc := range map[string]struct{ text, ids string }{
		"an ampersand":       {array(amp, a), "a"},
		"several":            {array(a, amp, b, amp, c, amp), "abc"},
		"a bracket":          {array(bad("a < b"), a), "a"},
		"a stray byte":       {array(bad("\xff"), a, bad("\x00"), b), "ab"},
		"an open comment":    {array(bad("<!--"), a), "a"},
		"no end tag":         {array(strings.Replace(event("x"), "</EESEventInfo>", "", 1), a), "a"},
		"a field twice":      {array(event("x</EventUniqueId><EventUniqueId>y"), a), "a"},
		"a broken header":    {searchReply("<Note>&</Note>", a), "a"},
		"quoted events":      {array(amp, "<!--"+b+"-->", event("a", datum("Note", "<![CDATA["+c+"]]>"))), "a"},
		"prefixes":           {array(amp, untidyEvent), "f1fd42a2-9755-44c1-ba90-2931cd447e35"},
		"another encoding":   {`<?xml version="1.0" encoding="latin1"?>` + array(amp, event("\xe9")), "é"},
		"UTF-16":             {utf16, "a"},
		"cut short":          {strings.TrimSuffix(array(amp, a, b), "Info>\n</EESEventInfoArray>"), "a"},
		"fewer than it says": {searchReply("<SentRec>2</SentRec>", a), "a"},
	} {
		var got string
		var flaw error
		for e, err := range Salvage([]byte(tc.text), now) {
			got, flaw = got+e.UniqueID, err
		}
		if !strings.EqualFold(got, tc.ids) || flaw == nil {
			t.Errorf("%s: got %q and %v, want %q and an error", name, got, flaw, tc.ids)
		}
	}
}
