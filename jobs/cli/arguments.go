package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
)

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
