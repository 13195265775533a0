package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/pay"
	"payrecon/recon"
)

func (p *program) dispatchSwitches() []*cobra.Command {
	return []*cobra.Command{
		p.dispatchSwitch("pause", "Stop sending, on every host, until it is resumed", pay.Jobs.Pause),
		p.dispatchSwitch("resume", "Let sending go on, after a pause or a restore", pay.Jobs.Resume),
	}
}

func (p *program) dispatchSwitch(name, short string, flip func(pay.Jobs, context.Context, recon.Actor, string) (string, error)) *cobra.Command {
	cmd := &cobra.Command{Use: name + " --reason TEXT", Short: short, Args: noArgument}
	noSubject := func([]string) (struct{}, error) { return struct{}{}, nil }
	return decisionCommand(p, cmd, noSubject, func(ctx context.Context, a *app.App, d decision[struct{}]) (string, error) {
		return flip(a.Pay(), ctx, d.by, d.reason)
	})
}

func (p *program) previewDispatch(ctx context.Context, a *app.App) error {
	preview, err := a.Pay().PreviewDispatch(ctx)
	if err != nil {
		return err
	}
	var sent, held recon.Total
	out := p.listing(false, "BUSINESS ID", "AMOUNT", "BATCH", "WOULD BE")
	for _, due := range preview.Due {
		fate, total := "sent", &sent
		if hold, stopped := preview.Holds[due.Transfer]; stopped {
			fate, total = "held: "+hold.Note, &held
		}
		total.Add(due.Amount)
		out.add(nil, due.BusinessID, due.Amount.Dollars(), due.BatchID, fate)
	}
	if err := out.end(nil); err != nil {
		return err
	}
	p.printf("\nDry run: it would send %s, and hold %s.\nEach is looked up first, and none that PayCenter has is sent again.\n", payments(sent), payments(held))
	if faulty := preview.Staged[recon.Invalid] + preview.Staged[recon.Conflicting]; faulty > 0 {
		p.printf("It would turn away %s.\n", plural(faulty, "staged row"))
	}
	if preview.WhyNot != "" {
		_, err = fmt.Fprintf(p.Stdout, "As things stand, nothing would be sent: %s.\n", preview.WhyNot)
	}
	return err
}
