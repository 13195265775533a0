package dossier

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Events that come together are much alike, so compressed together they take a third of the room of their rows.

// ShelfSize is how many ids share a shelf, and so how many events may be unpacked to read one. It is stored.
const ShelfSize = 32

var errDamagedShelf = errors.New("the stored events are damaged")

// storedTexts is the order of an event's values on a shelf. A new one goes last.
func storedTexts(e *recon.Event, mentions *string) [27]*string {
	return [...]*string{
		&e.Number, &e.Product, &e.InstID, &e.ProdEnv, &e.ActType, &e.ActStatus, &e.Rail, &e.Direction, &e.StatusText,
		&e.Ambiguous, &e.Fee, (*string)(&e.TranslatedDebtor), (*string)(&e.TranslatedCreditor), &e.Time, (*string)(&e.TrackID),
		&e.NetworkID, &e.InstructionID, &e.EndToEndID, &e.DebtorName, &e.CreditorName, mentions,
		(*string)(&e.DebtorAccount), (*string)(&e.CreditorAccount), &e.Amount, (*string)(&e.ReceiptID), (*string)(&e.RequestID), &e.UniqueID,
	}
}

// A stored event begins with its length, its id, its time of arrival and its digest. Each text follows its own length.
const (
	idAt, timeAt, digestAt = 4, 12, 20
	textsAt                = digestAt + len(recon.Digest{})
)

func appendEvent(shelf []byte, e *recon.Event) []byte {
	start := len(shelf)
	shelf = binary.BigEndian.AppendUint64(append(shelf, make([]byte, idAt)...), uint64(e.ID))
	shelf = binary.BigEndian.AppendUint64(shelf, uint64(e.ReceivedAt.Round(time.Microsecond).UnixMicro()))
	shelf = append(shelf, e.Digest[:]...)
	for _, text := range storedTexts(e, new(strings.Join(e.Mentions, ","))) {
		shelf = append(binary.AppendUvarint(shelf, uint64(len(*text))), *text...)
	}
	binary.BigEndian.PutUint32(shelf[start:], uint32(len(shelf)-start))
	return shelf
}

// Shelve stores the values of events that have their ids, in order.
func Shelve(ctx context.Context, t *pg.Tx, batch recon.FactID, events []recon.Event) error {
	var runs [][]recon.Event
	for start, end := 0, 1; start < len(events); end++ {
		first := &events[start]
		if end == len(events) || events[end].ID/ShelfSize != first.ID/ShelfSize || events[end].InstID != first.InstID || events[end].ProdEnv != first.ProdEnv {
			runs, start = append(runs, events[start:end]), end
		}
	}
	var shelf []byte
	return pg.CopyIn(ctx, t, "copy_event_shelves", runs, func(run *[]recon.Event) pg.Columns {
		shelf = shelf[:0]
		for i := range *run {
			shelf = appendEvent(shelf, &(*run)[i])
		}
		first := &(*run)[0]
		return pg.Columns{int64(first.ID / ShelfSize), int64(batch), first.InstID, first.ProdEnv, pg.Packed(shelf)}
	})
}

// EachEvent visits those of the ids that are events'. The event is reused.
func EachEvent(ctx context.Context, t *pg.Tx, ids []recon.FactID, visit func(*recon.Event)) error {
	if len(ids) == 0 {
		return nil
	}
	ids = slices.Sorted(slices.Values(ids))
	shelves := slices.Compact(pg.ArrayOf(ids, func(id *recon.FactID) recon.FactID { return *id / ShelfSize }))
	return EachShelved(ctx, t, "event_shelves", pg.Columns{pg.Numbers(shelves)}, func(id recon.FactID) bool {
		_, wanted := slices.BinarySearch(ids, id)
		return wanted
	}, visit)
}

// EachShelved visits the wanted events of the rows that a query gives. The event is reused.
func EachShelved(ctx context.Context, t *pg.Tx, name pg.QueryName, args pg.Columns, wanted func(recon.FactID) bool, visit func(*recon.Event)) error {
	var packed sql.RawBytes
	var shelf []byte
	for err := range t.Scan(ctx, name, args, pg.Columns{&packed}) {
		if err == nil {
			shelf, err = pg.AppendUnpacked(shelf[:0], packed)
		}
		if err == nil {
			err = readShelf(shelf, wanted, visit)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readShelf(shelf []byte, wanted func(recon.FactID) bool, visit func(*recon.Event)) error {
	var e recon.Event
	for len(shelf) >= textsAt {
		length := int(binary.BigEndian.Uint32(shelf))
		if length < textsAt || length > len(shelf) {
			break
		}
		if e.ID = recon.FactID(binary.BigEndian.Uint64(shelf[idAt:])); wanted(e.ID) {
			if !readEvent(shelf[:length], &e) {
				break
			}
			visit(&e)
		}
		shelf = shelf[length:]
	}
	if len(shelf) > 0 {
		return errDamagedShelf
	}
	return nil
}

// readEvent leaves empty the texts that were added after it was stored.
func readEvent(stored []byte, e *recon.Event) (whole bool) {
	e.ReceivedAt, e.Digest = time.UnixMicro(int64(binary.BigEndian.Uint64(stored[timeAt:]))).UTC(), recon.Digest(stored[digestAt:])
	var mentions string
	all, at := string(stored), textsAt
	for _, text := range storedTexts(e, &mentions) {
		length, read := binary.Uvarint(stored[at:])
		if at += read; read < 0 || length > uint64(len(all)-at) {
			return false
		}
		*text, at = all[at:][:length], at+int(length)
	}
	if e.Mentions = nil; mentions != "" {
		e.Mentions = strings.Split(mentions, ",")
	}
	return at == len(all)
}
