package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs"
	"payrecon/jobs/cli/internal/app"
)

const unconfirmed = "None of these was confirmed against a live host. See docs/vendor-assumptions.md."

// doctorView is the doctor's findings as the command prints them.
type doctorView struct {
	Failed      int               `json:"failed"`
	Checks      []jobs.Check      `json:"checks"`
	Assumptions []jobs.Assumption `json:"assumptions"`
	Caveat      string            `json:"assumptions_note"`
	CoreKey     string            `json:"jxchange_public_key,omitempty"`
}

func (p *program) doctor() *cobra.Command {
	var asJSON bool
	var payment, events string
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Check the settings, secrets, database, services and folders, and list the vendor assumptions",
		Long: "Check the settings, secrets, database, services and folders, and list the vendor assumptions in force.\n" +
			"It moves no money, consumes no event, and leaves a running stage's token alone. It exits 1 if a check fails.\n" +
			"With --events it reads only the settings and that file of saved EES XML, and says which codes, names and ids it understood.\n" +
			"It then exits 1 if no event counts, or one of ours has an unknown code or would be held.",
		Args: noArgument,
		RunE: func(cmd *cobra.Command, _ []string) error {
			settings, err := p.settings()
			if err != nil {
				return err
			}
			if cmd.Flags().Changed("events") {
				return p.surveyEvents(settings, events, asJSON)
			}
			checks, err := app.Examine(cmd.Context(), settings, p.host(), payment)
			if err := cmp.Or(cmd.Context().Err(), err); err != nil {
				return err
			}
			view := doctorView{Checks: slices.Insert(checks, 0, p.settingsCheck(settings)), Assumptions: settings.Assumptions(), Caveat: unconfirmed}
			coreKey, keyChecks := p.host().CorePublicKey()
			view.CoreKey, view.Checks = coreKey, append(view.Checks, keyChecks...)
			if view.Failed = view.count(jobs.CheckFailed); asJSON {
				err = p.printJSON(view)
			} else {
				err = p.printDoctor(view)
			}
			if err == nil && view.Failed > 0 {
				return fmt.Errorf("%s failed", plural(view.Failed, "check"))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&payment, "payment", "", "also check that the sent payment with this business `id` is found by its request id")
	cmd.Flags().StringVar(&events, "events", "", "instead, say what is understood of the events in this `file`, or - for standard input")
	cmd.MarkFlagsMutuallyExclusive("payment", "events")
	addJSON(cmd, &asJSON)
	return cmd
}

func (p *program) settingsCheck(settings app.Settings) jobs.Check {
	who := settings.Institution
	return jobs.Check{
		Name: "settings", Result: jobs.CheckPassed,
		Detail: fmt.Sprintf("%s: %s in %s, and paycenter.send is %t", p.configPath(), who.RoutingNumber, who.Environment, settings.PayCenter.Send),
	}
}

func (v doctorView) count(result jobs.Health) (n int) {
	for _, check := range v.Checks {
		if check.Result == result {
			n++
		}
	}
	return n
}

// printDoctor begins with the checks. Their tally comes last, so that it stays on the screen.
func (p *program) printDoctor(view doctorView) error {
	out := newTable(p.Stdout)
	for _, check := range view.Checks {
		result := strings.ReplaceAll(string(check.Result), "_", " ")
		if check.Result == jobs.CheckFailed {
			result = strings.ToUpper(result)
		}
		out.row(result, check.Name, check.Detail)
		if check.Fix != "" {
			out.row("", "", "-> "+check.Fix)
		}
	}
	out.row()
	if view.CoreKey != "" {
		out.row("The public key to register for jXchange:")
		for line := range strings.SplitSeq(view.CoreKey, "\n") {
			out.row(line)
		}
	}
	out.row("Vendor assumptions in force. " + view.Caveat)
	for _, a := range view.Assumptions {
		line := a.What + ": " + a.Value
		if a.Overridden {
			line += "  [OVERRIDDEN by " + a.Setting + "]"
		} else if a.Setting != "" {
			line += "  [" + a.Setting + "]"
		}
		out.row("", a.Service, line)
	}
	out.row()
	out.row(fmt.Sprintf("%d ok, %d failed, %s, %d not checked.",
		view.count(jobs.CheckPassed), view.Failed, plural(view.count(jobs.CheckWarned), "warning"), view.count(jobs.NotChecked)))
	return out.Flush()
}
