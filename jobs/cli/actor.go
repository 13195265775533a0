package cli

import (
	"cmp"
	"fmt"
	"os"
	"os/user"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
)

// reasonFlags are --reason and --by, which every change by a person takes.
type reasonFlags struct{ reason, by string }

func (f *reasonFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.reason, "reason", "", "`text` that says why, for the record (required)")
	cmd.Flags().StringVar(&f.by, "by", "", "your `name`, where the account is shared (default: the account's)")
}

// whoAndWhy always records the account and the host, beside any name that was given.
func (p *program) whoAndWhy(f reasonFlags) (recon.Actor, string, error) {
	if err := recon.CheckNote("--reason", f.reason); err != nil {
		return "", "", app.Usagef("%w: say why, for the record", err)
	}
	account := fmt.Sprint("uid ", os.Getuid()) // a container's account may have no name
	if current, err := user.Current(); err == nil {
		account = current.Username
	}
	account = cmp.Or(p.Getenv("SUDO_USER"), account)
	name := cmp.Or(recon.OneLine(f.by), account)
	if strings.ContainsAny(name, "()") {
		return "", "", app.Usagef("--by has a bracket: give the name alone, since the account is added in brackets")
	}
	if err := recon.CheckNote("--by", name); err != nil {
		return "", "", app.Usagef("%w", err)
	}
	host, err := os.Hostname()
	return recon.Actor(fmt.Sprintf("%s (%s on %s)", name, account, host)), recon.OneLine(f.reason), err
}
