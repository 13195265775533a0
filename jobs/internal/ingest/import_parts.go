package ingest

import (
	"cmp"
	"context"
	"encoding/binary"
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
	// runs has the line under each header of the current member, by the sum of its first row and by that of all its rows.
	member string
	runs   map[uint64]int
	run    run
}

// run is the rows so far under one header. Their sum is the same in any order.
type run struct {
	line int
	sum  uint64
}

func newExportsInFile() *exportsInFile {
	return &exportsInFile{firstMember: map[recon.Date]string{}, shared: recon.Days{}, runs: map[uint64]int{}}
}

// note takes each sound row in turn, and faults one with which an export starts again.
func (e *exportsInFile) note(row sheet.Row[recon.Posting]) []recon.Fault {
	if first, seen := e.firstMember[row.Value.Date]; !seen {
		e.firstMember[row.Value.Date] = row.Place.Member
	} else if first != row.Place.Member {
		e.shared[row.Value.Date] = true
	}
	if row.Place.Member != e.member {
		e.member, e.run = row.Place.Member, run{}
		clear(e.runs)
	}
	if row.Opens {
		e.runs[e.run.sum] = e.run.line
		e.run = run{line: row.Place.Line}
	}
	if row.Value.HasCoreID() {
		return nil
	}
	identity := row.Value.Identity()
	e.run.sum += binary.BigEndian.Uint64(identity[:])
	if line, again := e.runs[e.run.sum]; again && line != e.run.line {
		return []recon.Fault{{Problem: fmt.Sprintf("repeats line %d, and the header above it, so the export may be in the file twice: "+
			"remove the copy or, if these are further postings, the second header", line)}}
	}
	if row.Opens {
		e.runs[e.run.sum] = e.run.line
	}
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
