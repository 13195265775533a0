package ingest

import (
	"cmp"
	"context"
	"fmt"

	"payrecon/jobs/internal/job"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
)

// exportsInFile finds an export that one file holds twice: in two sheets or zip members, or joined
// end to end. Like rows within one export are separate postings, so the store would count both.
type exportsInFile struct {
	// firstMember is the first sheet or member with a posting of each day. shared are the days that others have too.
	firstMember map[recon.Date]string
	shared      recon.Days
	// openers are the first rows under each header of the current member.
	member  string
	openers map[recon.Digest]int
}

func newExportsInFile() *exportsInFile {
	return &exportsInFile{firstMember: map[recon.Date]string{}, shared: recon.Days{}, openers: map[recon.Digest]int{}}
}

// note takes each sound row in turn, and faults one with which an export starts again.
func (e *exportsInFile) note(row sheet.Row[recon.Posting]) []recon.Fault {
	if first, seen := e.firstMember[row.Value.Date]; !seen {
		e.firstMember[row.Value.Date] = row.Place.Member
	} else if first != row.Place.Member {
		e.shared[row.Value.Date] = true
	}
	if !row.Opens || row.Value.HasCoreID() {
		return nil
	}
	if row.Place.Member != e.member {
		e.member = row.Place.Member
		clear(e.openers)
	}
	identity := row.Value.Identity()
	if line, again := e.openers[identity]; again {
		return []recon.Fault{{Problem: fmt.Sprintf("repeats line %d, and the header above it, so the export may be in the file twice: "+
			"remove the copy or, if these are further postings, the second header", line)}}
	}
	e.openers[identity] = row.Place.Line
	return nil
}

// compareMembers reads the file again if its sheets or members share a day, and holds only those days in memory.
func (e *exportsInFile) compareMembers(ctx context.Context, table *sheet.Table[recon.Posting], faults *job.Faults) error {
	if len(e.shared) == 0 {
		return nil
	}
	var index recon.PostingIndex[sheet.Place]
	for row, err := range table.Rows() {
		if err = cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		if !e.shared[row.Value.Date] {
			continue
		}
		for _, earlier := range index.Repeated(&row.Value) {
			if earlier.Member != row.Place.Member {
				faults.Add(row.Place.String(), recon.Fault{Problem: fmt.Sprintf("may repeat %s, so it would count twice: "+
					"remove the sheet or file that is a copy. If these are further postings, put them in one table, or export posting_id", earlier)})
				break
			}
		}
		index.Add(&row.Value, row.Place)
	}
	return nil
}
