package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
)

// refuseEmptyFlags takes an empty value, as from an unset shell variable, for a mistake. It must not
// choose other settings or another database, widen a filter, or turn a rerun into a run that dispatches.
func refuseEmptyFlags(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if strings.TrimSpace(flag.Value.String()) == "" {
			err = errors.Join(err, fmt.Errorf("--%s is empty: give it a value", flag.Name))
		}
	})
	return err
}

// choice is a flag that takes one of a few words.
type choice[T ~string] struct {
	name    string
	value   *T
	allowed []T
}

func addChoice[T ~string](cmd *cobra.Command, value *T, name, usage string, allowed ...T) {
	c := choice[T]{name, value, allowed}
	cmd.Flags().Var(c, name, usage+c.list())
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(strings.Split(c.list(), ", "), cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func (c choice[T]) String() string { return string(*c.value) }
func (c choice[T]) Type() string   { return c.name }

func (c choice[T]) list() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(c.allowed), "[]"), " ", ", ")
}

func (c choice[T]) Set(text string) error {
	at := slices.IndexFunc(c.allowed, func(word T) bool { return strings.EqualFold(string(word), text) })
	if at < 0 {
		return fmt.Errorf("use one of %s", c.list())
	}
	*c.value = c.allowed[at]
	return nil
}

func addJSON(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print JSON")
}

// limit is --limit.
type limit uint

func (l *limit) addTo(cmd *cobra.Command, usual uint, which string) {
	cmd.Flags().UintVar((*uint)(l), "limit", usual, "show only the "+which+" `N`, or 0 for all")
}

// rows stays within what the database takes.
func (l limit) rows() int { return int(min(cmp.Or(l, math.MaxInt32), math.MaxInt32)) }

func addYes(cmd *cobra.Command, yes *bool) {
	cmd.Flags().BoolVarP(yes, "yes", "y", false, "do not ask first")
}

// noArgument, oneArgument and someArguments check a count, and speak in the words of the usage line.
func noArgument(cmd *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("%s takes no argument, but was given %q", cmd.Name(), args[0])
	}
	return nil
}

func oneArgument(cmd *cobra.Command, args []string) error {
	if len(args) > 1 {
		return fmt.Errorf("%s takes one %s, but was given %d", cmd.Name(), argumentName(cmd), len(args))
	}
	return someArguments(cmd, args)
}

func someArguments(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return fmt.Errorf("%s needs its %s", cmd.Name(), argumentName(cmd))
	}
	return nil
}

func argumentName(cmd *cobra.Command) string {
	return strings.TrimSuffix(strings.Fields(cmd.Use)[1], "...")
}

// numberOf reads the number under which a command lists something.
func numberOf[N ~int | ~int64](what, arg, listedBy string) (N, error) {
	number, err := strconv.Atoi(arg)
	if err != nil {
		return 0, app.Usagef("%q is not the number of %s: `payrecon %s` shows them", arg, what, listedBy)
	}
	return N(number), nil
}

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
