package web

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

// The jobs word each message once, for the command line, and reports and the run log keep it as
// text. So the pages translate a message as they show it.

// inThePages pairs the operator's words with finance's, for what finance can see or do here. The first that fits is taken.
var inThePages = strings.NewReplacer(
	"name them with --from and --to", "give the first and last day that the file covers",
	"--from and --to", "the first and last day",
	"give --rail", "choose its rail",
	"check a table with `statement import --dry-run`", "upload a table as a network statement",
	"Dry run: nothing", "It was only checked: nothing",
	"by upload or `payrecon statement import`", "by upload",
	"load it with `statement import`", "upload it as a network statement",
	"which only `statement import` reads", "which can only be uploaded as a network statement",
	"go to `balances import`", "are uploaded as such",
	"`payrecon ledger list` shows", "the Imports page shows",
	"`payrecon statement list` shows", "the Imports page shows",
	"`payrecon balances list` shows", "the Imports page shows",
	"`payrecon statement show` gives", "an operator can read",
	"retract that import (`payrecon ledger list` shows it)", "withdraw that import on the Imports page",
	"retract it (`payrecon ledger list` shows it)", "withdraw it on the Imports page",
	"retract that import", "withdraw that import on the Imports page",
	"retract the earlier import", "withdraw the earlier import on the Imports page",
	"has been retracted", "has been withdrawn",
	"was retracted", "was withdrawn",
	"follow the runbook's steps after a restore, which end with `payrecon dispatch resume`", "an operator must check it, and resume sending",
	"put them in the settings as", "they go in the settings.",
	"or date_order or date_format in the settings", "or ask an operator to set how dates are read",
	"Staged rows that dispatch has not read yet", "Queued payments that payrecon has not read yet",
	"paycenter.send is false", "sending is off",
	"its own ees.prod_env", "its own environment for events",
	"it is kept for `payrecon events retry`", "it is kept for an operator to retry",
	"but institution.routing_number is", "but this bank's is",
	"and institution.routing_number is", "and this bank's is",
	"ledger.jxchange.gl_account and gl_branch", "ledger.jxchange.gl_account and ledger.jxchange.gl_branch",
	"Release or cancel it, or stage a corrected payment", "Ask an operator to release or cancel it, or have a corrected payment queued",
	"dispatch puts it on", "the next run puts it on",
	"Load it again from ledger.closed_at on the next morning", "Load it again once the core has closed it, the next morning",
	"pause dispatch", "ask an operator to pause sending",
)

// quoted is text from a file, which stays as it is.
const quoted = `"(?:[^"\\\n]|\\.)*"`

var (
	quotedOrNot = regexp.MustCompile(quoted + `|[^"]+`)
	retraction  = regexp.MustCompile("(?:run `payrecon \\w+ retract |retract import )(\\d+(?: and import \\d+)*)`?")
	stageName   = regexp.MustCompile(`The (\w+) stage`)
	// operatorTerm finds a command, a table of settings, or a dotted name. It steps over quoted text.
	operatorTerm = regexp.MustCompile(quoted + "|`payrecon [^`\n]*`" + `|\[[a-z_]+(?:\.[a-z_]+)+\]|[\w/@-]+(?:\.[\w/@-]+)+`)
	settingName  = regexp.MustCompile(`^(institution|paycenter|ees|transfers|statement|balances|ledger|match|network|liquidity|report|notify|run|serve)(?:\.[a-z]+)?\.` +
		`([a-z]+(?:_[a-z]+)+|columns|values|account|accounts|jxchange|core|inbox|url|side|cutoff|summary|rails|encoding|environment|api|send|dir|floor|holidays|timeout)$`)
	// order finds the verb with which a clause tells its reader to do something.
	order = regexp.MustCompile(`(?i)(^|[.:;,] (?:or |and |so )?)(set|name|map|add|list|change|choose|correct|say|run|see|check|leave|give|cancel)\b`)
	// clauseEnd ends the reach of that verb.
	clauseEnd = regexp.MustCompile(`[.:;] |, or |\n`)
	// settingsBlock is lines to paste into the settings, which end a message.
	settingsBlock = regexp.MustCompile(`(?s)\s*\n(# Settings to paste|\[\[).*`)
)

// settingWords names the settings whose key does not read as English, by their whole name or by their key.
var settingWords = map[string]string{
	"columns": "the column settings", "item_columns": "the column settings", "values": "the settings",
	"skip_rows": "the rule for skipping rows", "ignore_columns": "the columns to ignore", "max_fee": "the largest fee",
	"inst_id": "the institution id", "prod_env": "the environment", "closed_at": "the core's closing time",
	"paycenter.url": "PayCenter's address", "ees.url": "the address for events", "notify.url": "the address for notices",
	"rtp_cutoff": "RTP's cutoff", "fednow_cutoff": "FedNow's cutoff", "ledger.cutoff": "the core's cutoff", "match.summary": "the rules for daily entries",
	"gl_account": "the general ledger account", "gl_branch": "its branch", "no_account_codes": "the codes for a missing account",
	"gl_cost_centers": "the cost centres to read", "gl_products": "the products to read", "ledger.jxchange.core": "which core it is", "audit_user": "the audit user",
	"institution.environment": "the environment's name", "default_rail": "a default rail",
	"accounts": "the accounts to search", "report.dir": "the report folder", "mark_dir": "the folder for the mark",
}

// plainly gives a message in finance's words. What only an operator can do, it says to ask of one.
func plainly(message string) string {
	text, _ := translate(message)
	return text
}

// forOperator gives the settings and commands that plainly leaves out, for finance to pass on.
func forOperator(message string) string {
	_, terms := translate(message)
	return strings.Join(terms, "\n")
}

func translate(message string) (text string, terms []string) {
	block := settingsBlock.FindString(message)
	text = quotedOrNot.ReplaceAllStringFunc(strings.TrimSuffix(message, block), func(part string) string {
		if part[0] == '"' {
			return part
		}
		part = retraction.ReplaceAllString(inThePages.Replace(part), "withdraw import $1 on the Imports page")
		return stageName.ReplaceAllStringFunc(part, func(phrase string) string { return cmp.Or(stageWords[strings.Fields(phrase)[1]].Title, phrase) })
	})
	text = operatorTerm.ReplaceAllStringFunc(askOperator(text), func(term string) string {
		plain := termInWords(term)
		if plain != term && !slices.Contains(terms, strings.Trim(term, "`[]")) {
			terms = append(terms, strings.Trim(term, "`[]"))
		}
		return plain
	})
	if block != "" {
		terms = append(terms, strings.TrimSpace(block))
	}
	return text, terms
}

// termInWords leaves alone what is no command and no setting, such as a file's name.
func termInWords(term string) string {
	if command, is := strings.CutPrefix(term, "`payrecon "); is {
		command, _, _ = strings.Cut(strings.TrimSuffix(command, "`"), " --")
		return "the " + command + " command"
	}
	parts := settingName.FindStringSubmatch(strings.Trim(term, "[]"))
	if parts == nil {
		return term
	}
	name, table, key := parts[0], parts[1], parts[2]
	if !strings.Contains(key, "_") {
		key = table + " " + key
	}
	return cmp.Or(settingWords[name], settingWords[parts[2]], "the "+strings.ReplaceAll(key, "_", " "))
}

// askOperator hands to an operator the first order of each sentence that needs a setting or a command.
func askOperator(text string) string {
	var out strings.Builder
	done := 0
	for _, at := range order.FindAllStringSubmatchIndex(text, -1) {
		verb := at[4]
		sentenceSoFar := out.String() + text[done:verb]
		sentenceSoFar = sentenceSoFar[max(strings.LastIndex(sentenceSoFar, ". "), strings.LastIndex(sentenceSoFar, "\n"))+1:]
		clause := clauseEnd.Split(text[verb:], 2)[0]
		needsOperator := slices.ContainsFunc(operatorTerm.FindAllString(clause, -1), func(term string) bool { return termInWords(term) != term })
		if !needsOperator || strings.Contains(sentenceSoFar, "an operator") || strings.HasPrefix(text[at[5]:], ".") {
			continue
		}
		ask, lower := "ask an operator to ", strings.ToLower(text[verb:at[5]])
		if lower != text[verb:at[5]] {
			ask = capital(ask)
		}
		out.WriteString(text[done:verb] + ask + lower)
		done = at[5]
	}
	return out.String() + text[done:]
}

// stage says what a stage does, and what follows when it fails.
type stage struct{ Title, Remedy string }

var stageWords = map[string]stage{
	"pull":     {"Fetching events", "Reports are incomplete until it succeeds. The next run carries on where it stopped. If that fails too, ask an operator to check the connection to PayCenter's events."},
	"dispatch": {"Sending payments", "Payments that were not sent stay in the queue, so do not send them another way. Ask an operator to mend the cause, and the next run takes them up."},
	"poll":     {"Following up payments", "Some outcomes may be missing, and reports are incomplete until it succeeds. If the next run fails too, ask an operator to check the connection to PayCenter."},
	"ledger":   {"Loading the ledger", "Nothing of a refused file is stored. A preparer can upload a corrected one under Reports, and rerun its days. If the core or the inbox cannot be reached, ask an operator."},
	"report":   {"Issuing the nightly report", "The next night covers any days that were left without a complete report. A preparer can rerun them now under Reports. If that fails too, ask an operator."},
	"notify":   {"Sending notices", "Payments and reports are not affected, and the notices are tried again. If the next run fails too, ask an operator to check the webhook and the mail server."},
}

// title heads a problem's own page.
func (p problem) title() string {
	switch {
	case p.status == http.StatusNotFound:
		return "Not found"
	case p.status == http.StatusForbidden:
		return "Not allowed"
	case p.status >= http.StatusInternalServerError:
		return "Something went wrong"
	default:
		return "That cannot be done"
	}
}
