package store

import (
	"context"
	"encoding/json"
	"time"

	"payrecon/recon"
)

// exceptionLog brings the records of exceptions up to date with new verdicts. Whoever uses one
// holds the report's lock.
type exceptionLog struct {
	*tx
	judge recon.Judge
	// lookedAt are the items, beside the open ones, whose records may have to end.
	lookedAt []recon.ExceptionID
}

func (t *tx) beginExceptionLog(ctx context.Context, judge recon.Judge) (*exceptionLog, error) {
	return &exceptionLog{tx: t, judge: judge}, t.exec(ctx, "begin_exceptions")
}

func (l *exceptionLog) add(ctx context.Context, d *dossiers, verdicts []recon.Verdict) error {
	for i := range d.Decisions {
		l.lookedAt = append(l.lookedAt, l.rules.Institution.ExceptionID(d.Decisions[i].Item))
	}
	var exceptions []*recon.Verdict
	for i := range verdicts {
		if verdicts[i].Type != "" {
			exceptions = append(exceptions, &verdicts[i])
		}
	}
	return copyIn(ctx, l.tx, "copy_exceptions", exceptions, func(v **recon.Verdict) columns { return l.row(d, *v) })
}

func (l *exceptionLog) row(d *dossiers, v *recon.Verdict) columns {
	line := l.judge.Line(v)
	body, _ := json.Marshal(&line) // a line holds nothing that can fail to encode
	status, proposer, ended := OpenException, recon.Actor(""), time.Time{}
	if v.State == recon.Explained {
		status, ended = ExplainedException, line.Proposal.ApprovedAt
	} else if line.Proposal != nil {
		proposer = line.Proposal.By
	}
	return columns{
		int64(l.scope), string(line.ID), string(v.Key), int64(v.Anchor), int64(d.home[v.Anchor]), string(status), string(v.Type),
		date(v.Date), int64(line.Amount), int64(line.AtRisk), line.Owner, string(proposer),
		line.Fingerprint, v.Basis(), v.Reason, string(body), l.judge.Now, optionalTime(ended),
	}
}

// finish stores the records and their history. allOpen says that every open exception was judged.
func (l *exceptionLog) finish(ctx context.Context, allOpen bool) error {
	return inTurn(
		func() error { return l.planFreely(ctx) },
		func() error { return l.addEnded(ctx, allOpen) },
		func() error { return l.exec(ctx, "record_exception_changes", l.scope, l.judge.Now) },
		func() error { return l.exec(ctx, "record_exceptions") },
	)
}

// addEnded adds those that were looked at and are exceptions no more, as cleared or as removed by a setting.
func (l *exceptionLog) addEnded(ctx context.Context, allOpen bool) error {
	var ended, wereOpen []recon.ExceptionID
	var id recon.ExceptionID
	var open bool
	err := l.each(ctx, "ended_exceptions", columns{l.scope, allOpen, texts(l.lookedAt)}, columns{&id, &open}, func() {
		if ended = append(ended, id); open {
			wereOpen = append(wereOpen, id)
		}
	})
	if err != nil || len(ended) == 0 {
		return err
	}
	newest, change, err := l.lastSettings(ctx)
	if err != nil {
		return err
	}
	removed, err := l.removed(ctx, change, wereOpen)
	if err != nil {
		return err
	}
	settings := arrayOf(ended, func(id *recon.ExceptionID) string { return removed[*id] })
	return l.exec(ctx, "end_exceptions", l.scope, l.judge.Now, texts(ended), texts(settings), newest)
}
