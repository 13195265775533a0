package cli

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"payrecon/recon"
)

const repository = "../.."

var update = flag.Bool("update", false, "rewrite docs/commands.md")

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestCommandsPageIsCurrent(t *testing.T) {
	const marker = "<!-- The rest is written by: go test ./jobs/cli -run CommandsPage -update -->\n"
	path := filepath.Join(repository, "docs/commands.md")
	page := readPage(t, path)
	head, _, found := strings.Cut(page, marker)
	if !found {
		t.Fatalf("%s lacks the line %s", path, marker)
	}
	root := new(program).root()
	want := head + marker + "\n| Command | Does | Flags |\n|---|---|---|\n" + describe(root.Commands()) + "\n## Global flags\n" + flagTable(root.PersistentFlags())
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if difference := cmp.Diff(page, want); difference != "" {
		t.Errorf("%s is stale: run go test ./jobs/cli -run CommandsPage -update\n%s", path, difference)
	}
}

func describe(commands []*cobra.Command) string {
	var page strings.Builder
	for _, cmd := range commands {
		if cmd.Hidden {
			continue
		}
		if !cmd.HasSubCommands() {
			var flags []string
			cmd.NonInheritedFlags().VisitAll(func(f *pflag.Flag) {
				if !f.Hidden {
					flags = append(flags, "`--"+f.Name+"`")
				}
			})
			usage := strings.NewReplacer("payrecon ", "", " [flags]", "", "|", `\|`).Replace(cmd.UseLine())
			fmt.Fprintf(&page, "| `%s` | %s | %s |\n", usage, cmd.Short, strings.Join(flags, " "))
		}
		page.WriteString(describe(cmd.Commands()))
	}
	return page.String()
}

func flagTable(flags *pflag.FlagSet) string {
	var rows strings.Builder
	flags.VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		name := strings.TrimSpace("--" + f.Name + " " + strings.ToUpper(value))
		fmt.Fprintf(&rows, "| `%s` | %s |\n", name, usage)
	})
	return "\n| Flag | Meaning |\n|---|---|\n" + rows.String()
}

func TestExceptionsPageHasEveryTypeInOrder(t *testing.T) {
	var want []string
	for _, kind := range recon.ExceptionTypes() {
		want = append(want, fmt.Sprintf("| `%s` | %s |", kind, kind.Title()))
	}
	page := readPage(t, filepath.Join(repository, "docs/exceptions.md"))
	got := regexp.MustCompile("(?m)^\\| `\\w+` \\|[^|]+\\|").FindAllString(page, -1)
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("docs/exceptions.md (-code +page):\n%s", difference)
	}
}

func TestLinksResolve(t *testing.T) {
	pages := []string{filepath.Join(repository, "README.md")}
	for _, pattern := range []string{"docs/*.md", "fixtures/*/README.md"} {
		found, _ := filepath.Glob(filepath.Join(repository, pattern))
		if pages = append(pages, found...); len(found) == 0 {
			t.Fatalf("nothing matches %s", pattern)
		}
	}
	relativeLink := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	for _, page := range pages {
		for _, link := range relativeLink.FindAllStringSubmatch(readPage(t, page), -1) {
			target, anchor := page, link[2]
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(page), link[1])
			}
			if !exists(target) || anchor != "" && !hasHeading(readPage(t, target), anchor) {
				t.Errorf("%s: %s leads nowhere", page, link[0][1:])
			}
		}
	}
}

// hasHeading spells each heading as GitHub does in an anchor.
func hasHeading(page, anchor string) bool {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.+)$`).FindAllStringSubmatch(page, -1) {
		if strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}
