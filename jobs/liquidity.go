package jobs

import (
	"context"
	"fmt"

	"github.com/prometheus/client_golang/prometheus"

	"payrecon/recon"
)

// watchLiquidity puts a fall under a floor in the outbox.
func (j Jobs) watchLiquidity(ctx context.Context) (err error) {
	var positions []recon.Position
	if len(j.Rules().Floors) > 0 {
		positions, err = j.Reports.Positions(ctx)
	}
	if err == nil {
		err = j.Ops.TellOfLiquidity(ctx, positions, j.Now())
	}
	if err != nil {
		return fmt.Errorf("watch liquidity.floor: %w", err)
	}
	return nil
}

func (s scrape) liquidity(ctx context.Context) error {
	positions, err := s.reports.Positions(ctx)
	if err != nil {
		return err
	}
	dollars := func(amount recon.Stated) float64 { return float64(amount.Amount) / 100 }
	for _, p := range positions {
		rail := prometheus.Labels{"rail": string(p.Rail)}
		if p.Floor.Given {
			s.gauge("liquidity_floor_dollars", "The rail's liquidity.floor.", dollars(p.Floor), rail)
		}
		if p.Available.Given {
			age := s.at.Sub((p.ClosedOn + 1).Start(s.Rules().Zone))
			s.gauge("liquidity_position_dollars", "The rail's last closing balance, with the payments since, less the queue.", dollars(p.Available), rail)
			s.gauge("liquidity_balance_age_seconds", "How long ago the day of that closing balance ended.", max(age.Seconds(), 0), rail)
		}
	}
	return nil
}
