package web

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"payrecon/jobs/internal/job"
)

// operatorsWords finds a flag, a command or a setting, in a looser way than the pages do.
var operatorsWords = regexp.MustCompile(" --[a-z]|`[a-z]|\\bretract\\b|(^|[ (\\[])(institution|paycenter|ees|transfers|statement|balances|ledger|match|network|report|notify|run)\\.[a-z_]{5,}")

func TestMessagesAreInFinancesWords(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ message, want, forOperator string }{
		{"it has no posting in May: correct --from and --to, or leave them out", "it has no posting in May: correct the first and last day, or leave them out", ""},
		{"if this one is right, first retract import 9027 and import 4", "if this one is right, first withdraw import 9027 and import 4 on the Imports page", ""},
		{"if they are wrong, run `payrecon ledger retract 12`.", "if they are wrong, withdraw import 12 on the Imports page.", ""},
		{"no column for amount. Name the bank's own headers in [ledger.columns]", "no column for amount. Ask an operator to name the bank's own headers in the column settings", "ledger.columns"},
		{"give --rail, or set statement.default_rail", "choose its rail, or ask an operator to set a default rail", "statement.default_rail"},
		{"is odd: correct it, or change ledger.decimal_mark", "is odd: correct it, or ask an operator to change the decimal mark", "ledger.decimal_mark"},
		{"Map it in ledger.columns, leave rows out by it with ledger.skip_rows", "Ask an operator to map it in the column settings, leave rows out by it with the rule for skipping rows", "ledger.columns\nledger.skip_rows"},
		{"Nothing before match.start_date, 2026-05-01, is judged.", "Nothing before the start date, 2026-05-01, is judged.", "match.start_date"},
		{"Check network.rtp_cutoff and match.summary.", "Ask an operator to check RTP's cutoff and the rules for daily entries.", "network.rtp_cutoff\nmatch.summary"},
		{"check ledger.jxchange.gl_account and gl_branch", "ask an operator to check the general ledger account and its branch", "ledger.jxchange.gl_account\nledger.jxchange.gl_branch"},
		{"Tell the requester. Release or cancel it, or stage a corrected payment.", "Tell the requester. Ask an operator to release or cancel it, or have a corrected payment queued.", ""},
		{"The pull stage has not succeeded", "Fetching events has not succeeded", ""},
		{"It is busy: run `payrecon events retry --all` later", "It is busy: ask an operator to run the events retry command later", "payrecon events retry --all"},
		{"1 new.\n# Settings to paste\n[ledger]\nx = 1", "1 new.", "# Settings to paste\n[ledger]\nx = 1"},
	} {
		if got, terms := plainly(c.message), forOperator(c.message); got != c.want || terms != c.forOperator || plainly(got) != got {
			t.Errorf("%q became %q, with %q for the operator", c.message, got, terms)
		}
	}
	for _, users := range []string{
		"ledger.csv and ledger.may_26.csv were loaded", `line 2: "ledger.date_format" is not a date`, `line 2: "retract import 7, --from and --to" is not a date`,
		"by ledger.team_a@bank.example", "set it in in/ledger.side",
	} {
		if got := plainly(users); got != users {
			t.Errorf("%q became %q", users, got)
		}
	}
}

// A new message with a flag or a setting that the pages cannot word fails here.
func TestEveryMessageThatCanReachAPageIsTranslated(t *testing.T) {
	t.Parallel()
	seen := 0
	for _, pattern := range []string{"../../../recon/*.go", "../../../recon/report/*.go", "../../../sql/store/*.go", "../../../sql/reports/*.go", "../../../sql/custody/*.go",
		"../ingest/*.go", "../publish/*.go", "../wire/sheet/*.go", "../wire/bankfile/*.go", "../wire/camt/*.go", "../wire/bai2/*.go"} {
		for _, file := range must(filepath.Glob(pattern)) {
			if strings.HasSuffix(file, "_test.go") {
				continue
			}
			for node := range ast.Preorder(must(parser.ParseFile(token.NewFileSet(), file, nil, 0))) {
				literal, is := node.(*ast.BasicLit)
				if !is || literal.Kind != token.STRING {
					continue
				}
				message := regexp.MustCompile(`%(\[\d\])?[ds]`).ReplaceAllString(strings.ReplaceAll(must(strconv.Unquote(literal.Value)), "retract %s", "retract import %d"), "7")
				// No page takes a file of payments, which alone has --sent.
				if !strings.Contains(message, " ") || !operatorsWords.MatchString(message) || strings.Contains(message, "--sent") {
					continue
				}
				seen++
				if operatorsWords.MatchString(plainly(message)) {
					t.Errorf("%s: the pages would say %q", file, plainly(message))
				}
			}
		}
	}
	if seen == 0 {
		t.Error("no message was found")
	}
	for _, name := range job.Names(job.Stages()) {
		if stageWords[name].Remedy == "" {
			t.Errorf("the %s stage has no remedy", name)
		}
	}
}
