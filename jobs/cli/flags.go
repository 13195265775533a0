package cli

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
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
	if *c.value = T(strings.ToLower(text)); !slices.Contains(c.allowed, *c.value) {
		return fmt.Errorf("use one of %s", c.list())
	}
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
