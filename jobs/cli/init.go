package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/recon"
)

func (p *program) init() *cobra.Command {
	var routingNumber string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a commented payrecon.toml",
		Long:  "Write a commented settings file, at the path that --config gives. With --config - it is printed.",
		Args:  noArgument,
		RunE: func(*cobra.Command, []string) error {
			text, next := app.Template, "Set institution.routing_number in it."
			if routingNumber != "" {
				if !recon.RoutingNumber(routingNumber).Valid() {
					return app.Usagef("--routing-number is %q: use nine digits that pass the ABA check", routingNumber)
				}
				text, next = strings.Replace(text, `""         `, `"`+routingNumber+`"`, 1), "Nothing is sent until paycenter.send is true."
			}
			path := p.configPath()
			if path == "-" {
				p.printf("%s", text)
				return nil
			}
			file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s already exists, and is left as it is: edit it, or name another with --config", path)
			}
			if err != nil {
				return err
			}
			_, err = file.WriteString(text)
			if err := errors.Join(err, file.Close()); err != nil {
				return err
			}
			p.printf("Wrote %s. %s\n", path, next)
			return nil
		},
	}
	cmd.Flags().StringVar(&routingNumber, "routing-number", "", "the bank's routing `number`")
	return cmd
}
