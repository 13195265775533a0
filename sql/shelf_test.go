package sql_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
	"payrecon/sql/store"
)

func (b *bank) listedEvents(onlyHeld bool, limit int) (events []recon.Event) {
	b.t.Helper()
	check(b.t, b.Events(b.t.Context(), onlyHeld, limit, func(e store.ListedEvent) { events = append(events, e.Event) }))
	return events
}

// fullEvent has each text's own name in it, so a field that is added and not stored fails the test.
func fullEvent() recon.Event {
	e := recon.Event{Digest: recon.Digest{1, 2, 3}, ReceivedAt: time.UnixMicro(1_780_000_000_000_001).UTC()}
	e.Mentions = []string{"one", "two"}
	value := reflect.ValueOf(&e).Elem()
	for _, field := range reflect.VisibleFields(value.Type()) {
		if field.Type.Kind() == reflect.String {
			value.FieldByIndex(field.Index).SetString(field.Name)
		}
	}
	return e
}

func TestTheStoredFormOfAnEventNeverChanges(t *testing.T) {
	t.Parallel()
	b, e := newBank(t), fullEvent()
	b.hear(e)
	listed := b.listedEvents(false, 0)
	e.ID = listed[0].ID
	equal(t, "as it comes back", listed, []recon.Event{e})

	shelf := must(pg.AppendUnpacked(nil, []byte(b.column("SELECT packed FROM payrecon.event_shelf")[0])))
	equal(t, "without its id", string(shelf[:4])+string(shelf[12:]), "\x00\x00\x01\x32\x00\x06\x52\xe6\x8b\xb3\x40\x01"+string(e.Digest[:])+
		"\x06Number\x07Product\x06InstID\x07ProdEnv\x07ActType\x09ActStatus\x04Rail\x09Direction\x0aStatusText\x09Ambiguous\x03Fee"+
		"\x10TranslatedDebtor\x12TranslatedCreditor\x04Time\x07TrackID\x09NetworkID\x0dInstructionID\x0aEndToEndID\x0aDebtorName\x0cCreditorName"+
		"\x07one,two\x0dDebtorAccount\x0fCreditorAccount\x06Amount\x09ReceiptID\x09RequestID\x08UniqueID")
}

func TestEventsAreListedOnceEachAcrossShelvesAndPages(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	var all, held []recon.TrackID
	var events []recon.Event
	for n := range 700 {
		// Another institution's events cut the shelves into many rows.
		changes := [][]string{{"XferAmt=much"}, {"InstId=other"}}[n%2]
		if events, all = append(events, accepted(n, changes...)), append(all, recon.TrackID(fmt.Sprint("trk-", n))); n%2 == 0 {
			held = append(held, all[n])
		}
	}
	b.hear(events...)
	slices.Reverse(all)
	slices.Reverse(held)
	tracks := func(onlyHeld bool, limit int) []recon.TrackID {
		return pg.ArrayOf(b.listedEvents(onlyHeld, limit), func(e *recon.Event) recon.TrackID { return e.TrackID })
	}
	equal(t, "all", tracks(false, 0), all)
	equal(t, "the latest", tracks(false, 333), all[:333])
	equal(t, "held", tracks(true, 0), held)
	equal(t, "the latest held", tracks(true, 3), held[:3])
}

func TestAnEventWhoseShelfIsLostFailsTheWorkThatNeedsIt(t *testing.T) {
	t.Parallel()
	b := newBank(t)
	b.hear(accepted(1))
	b.exec("ALTER TABLE payrecon.event_shelf DISABLE TRIGGER append_only; DELETE FROM payrecon.event_shelf")
	_, err := b.Find(t.Context(), "trk-1")
	mentions(t, err, "damaged")
}
