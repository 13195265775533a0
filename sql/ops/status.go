package ops

import (
	"context"
	"time"

	"payrecon/recon"
	"payrecon/sql/pg"
)

// Status is how things stand. Reading it costs the same however long the history is.
type Status struct {
	// Staged counts the rows that dispatch has not read yet.
	Staged int `json:"staged"`
	// Queued are all that wait to be sent, and OldestDue is since when the first of them has been due.
	Queued    recon.Total `json:"queued"`
	OldestDue time.Time   `json:"oldest_due,omitzero"`
	Held      recon.Total `json:"held"`
	// AwaitingApproval wait for an approver, and Approved for an operator to release them.
	AwaitingApproval recon.Total `json:"awaiting_approval"`
	Approved         recon.Total `json:"approved"`
	// InDoubt are those that PayCenter may or may not have.
	InDoubt    recon.Total `json:"in_doubt"`
	HeldEvents int         `json:"held_events"`
	// UnreadableBatches are the pushes and pages that wait for a person.
	UnreadableBatches int `json:"unreadable_batches"`
	// OpenExceptions are as the last report found them.
	OpenExceptions int `json:"open_exceptions"`
	// Paused and Stopped say why dispatch sends nothing, if a pause or PayCenter's failures are why.
	Paused string `json:"paused"`
	// PausedItself is set when the database may not be the one that payments were last sent from.
	PausedItself bool          `json:"paused_itself"`
	Stopped      string        `json:"stopped"`
	Stages       []StageStatus `json:"stages"`
}

// StageStatus is one stage's latest run, and when the latest that succeeded began.
type StageStatus struct {
	Last        Run       `json:"last"`
	LastSuccess time.Time `json:"last_success,omitzero"`
}

// Status reads how things stand. It leaves out the stages that have never run.
func (s *Store) Status(ctx context.Context, stages []string, now time.Time) (Status, error) {
	pause, err := s.custody.Paused(ctx)
	if err != nil {
		return Status{}, err
	}
	return viewRuns(ctx, s.db, func(t runLog) (st Status, err error) {
		who := s.db.Rules.Institution
		st.Paused, st.PausedItself = pause.String(), pause.Doubt != ""
		into := pg.Columns{
			&st.Staged, &st.Queued.Count, &st.Queued.Amount, (*pg.OptionalTime)(&st.OldestDue), &st.Held.Count, &st.Held.Amount,
			&st.InDoubt.Count, &st.InDoubt.Amount, &st.HeldEvents, &st.UnreadableBatches, &st.OpenExceptions,
		}
		if err := t.Row(ctx, "status", pg.Columns{t.Scope, who.RoutingNumber, who.Environment, now}, into); err != nil {
			return st, err
		}
		into = pg.Columns{&st.AwaitingApproval.Count, &st.AwaitingApproval.Amount, &st.Approved.Count, &st.Approved.Amount}
		if err := t.Row(ctx, "approval_status", pg.Columns{t.Scope}, into); err != nil {
			return st, err
		}
		if st.Stopped, err = t.Setpoint(ctx, pg.DispatchStop); err == nil {
			st.Stages, err = t.stageStatuses(ctx, stages, false, pg.Horizon(now))
		}
		return st, err
	})
}

// EndedStages is like [Status.Stages], but passes over the runs that are still going on.
// It believes no success after latest, unless that is zero.
func (s *Store) EndedStages(ctx context.Context, stages []string, latest time.Time) ([]StageStatus, error) {
	return viewRuns(ctx, s.db, func(l runLog) ([]StageStatus, error) {
		return l.stageStatuses(ctx, stages, true, latest)
	})
}

func (l runLog) stageStatuses(ctx context.Context, stages []string, ended bool, latest time.Time) ([]StageStatus, error) {
	runs, err := l.runs(ctx, "last_runs", l.Scope, pg.Texts(stages), ended, pg.Numbers(l.dead))
	statuses := make([]StageStatus, len(runs))
	for i := 0; i < len(runs) && err == nil; i++ {
		statuses[i].Last = runs[i]
		statuses[i].LastSuccess, err = LastSuccess(ctx, l.Tx, runs[i].Stage, latest)
	}
	return statuses, err
}

// StateTotal is the transfers in one state.
type StateTotal struct {
	Submission recon.Submission `json:"submission"`
	Outcome    recon.Outcome    `json:"outcome"`
	recon.Total
}

// StateTotals counts every transfer, by its state.
func (s *Store) StateTotals(ctx context.Context) ([]StateTotal, error) {
	columns := func(row *StateTotal) pg.Columns {
		return pg.Columns{&row.Submission, &row.Outcome, &row.Count, &row.Amount}
	}
	return pg.Rows(ctx, s.db, columns, "state_totals", s.db.Scope)
}
