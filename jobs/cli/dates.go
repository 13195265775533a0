package cli

import (
	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
)

// rangeFlags are --from and --to.
type rangeFlags struct{ from, to string }

func (f *rangeFlags) addTo(cmd *cobra.Command, what string) {
	cmd.Flags().StringVar(&f.from, "from", "", "first `day` "+what+": YYYY-MM-DD, today or yesterday")
	cmd.Flags().StringVar(&f.to, "to", "", "last `day` "+what)
}

// days is zero when neither flag was given.
func (f *rangeFlags) days(today recon.Date) (days recon.Range, err error) {
	switch from, to := f.from != "", f.to != ""; {
	case !from && !to:
		return days, nil
	case from != to:
		return days, app.Usagef("--from and --to go together: give both")
	}
	if days.From, err = parseDay("--from", f.from, today); err != nil {
		return days, err
	}
	if days.To, err = parseDay("--to", f.to, today); err != nil {
		return days, err
	}
	switch {
	case days.From > days.To:
		return days, app.Usagef("--from %s is after --to %s: swap them", days.From, days.To)
	case days.To-days.From >= publish.MaxReportDays:
		return days, app.Usagef("the range has %d days: the limit is %d", days.To-days.From+1, publish.MaxReportDays)
	}
	return days, nil
}

func parseDay(flag, text string, today recon.Date) (recon.Date, error) {
	switch text {
	case "today":
		return today, nil
	case "yesterday":
		return today - 1, nil
	}
	day, err := recon.ParseDate(text)
	if err != nil {
		return 0, app.Usagef("%s: %w", flag, err)
	}
	return day, nil
}

// settingsAndDays reads both before the database is touched, so that a mistake costs nothing.
func (p *program) settingsAndDays(flags rangeFlags) (app.Settings, recon.Range, error) {
	settings, err := p.settings()
	if err != nil {
		return settings, recon.Range{}, err
	}
	days, err := flags.days(settings.Rules().DateOf(p.Now()))
	return settings, days, err
}
