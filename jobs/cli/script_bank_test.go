package cli

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/rogpeppe/go-internal/testscript"

	"payrecon/fixtures/simulator"
)

func runBank(ts *testscript.TestScript, args []string) {
	w, verb, args := worldOf(ts), args[0], args[1:]
	if w.bank == nil && !slices.Contains([]string{"dialect", "start", "set", "requests"}, verb) {
		ts.Fatalf("bank start comes first")
	}
	switch verb {
	case "start":
		w.startBank(ts, args)
	case "dialect":
		w.dialect = dialects(ts)[args[0]]
	case "set":
		changeSetting(ts, args[0], args[1])
	case "faults":
		w.bank.SetFaults(parseFaults(ts, args))
	case "requests":
		w.writeRequests(ts, args[0], args[1])
	case "receive":
		fmt.Fprintln(ts.Stdout(), w.bank.Receive())
	case "export":
		_, err := w.bank.WriteExports(ts.MkAbs("inbox"))
		ts.Check(err)
	case "books":
		printBooks(ts, w.bank.Books())
	case "core":
		ts.Check(os.WriteFile(ts.MkAbs("core.pem"), []byte(simulator.CoreKey()), 0o600))
		w.hidden = append(w.hidden, strings.Split(simulator.CoreKey(), "\n")[20])
		settings := w.bank.SettingsFor(simulator.Options{History: simulator.AcctHistSrch, OAuth: true, Accounts: []string{}})
		settings = strings.Replace(settings, "[ledger.jxchange]\n", "[ledger.jxchange]\n"+strings.Join(args, "\n")+"\n", 1)
		ts.Check(os.WriteFile(ts.MkAbs("payrecon.toml"), []byte(settings), 0o600))
	case "searches":
		fmt.Fprintf(ts.Stdout(), "%+v\n", w.bank.Books().Searches)
	case "stop":
		w.bank.Close()
	default:
		ts.Fatalf("bank cannot %s", verb)
	}
}

func (w *world) startBank(ts *testscript.TestScript, breaks []string) {
	config := simulator.Config{Seed: 1, Now: w.clock.now, Dialect: w.dialect, Breaks: map[string]simulator.BreakType{}}
	for _, planted := range breaks {
		id, kind, _ := strings.Cut(planted, "=")
		config.Breaks[id] = simulator.BreakType(kind)
	}
	var err error
	w.bank, err = simulator.Start(config)
	ts.Check(err)
	ts.Defer(w.bank.Close)
	for name, secret := range w.bank.Secrets() {
		ts.Setenv(name, secret)
		w.hidden = append(w.hidden, secret)
	}
	ts.Check(os.MkdirAll(ts.MkAbs("inbox"), 0o750))
	ts.Check(os.WriteFile(ts.MkAbs("payrecon.toml"), []byte(w.bank.Settings("inbox")), 0o600))
	changeSetting(ts, "ledger.quiet_time", `"0s"`)
	changeSetting(ts, "paycenter.retry_wait", `"1ms"`)
}

func dialects(ts *testscript.TestScript) map[string]simulator.Dialect {
	central, err := time.LoadLocation("America/Chicago")
	ts.Check(err)
	return map[string]simulator.Dialect{
		"events": {NoProdEnv: true, EventZone: central},
		"search": {SearchHeader: "SrchMsgRqHdr", AuditUser: "ops", AuditWorkstation: "host-1", ConsumerProduct: "Recon & Co"},
		"notes":  {MaxNotes: 140},
	}
}

// changeSetting takes the value as TOML spells it.
func changeSetting(ts *testscript.TestScript, name, value string) {
	var settings map[string]map[string]any
	ts.Check(toml.Unmarshal([]byte(ts.ReadFile("payrecon.toml")), &settings))
	table, key, _ := strings.Cut(name, ".")
	var change map[string]any
	ts.Check(toml.Unmarshal([]byte(key+" = "+value), &change))
	if settings[table] == nil {
		settings[table] = change
	}
	settings[table][key] = change[key]
	text, err := toml.Marshal(settings)
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs("payrecon.toml"), text, 0o600))
}

func parseFaults(ts *testscript.TestScript, args []string) simulator.Faults {
	faults := simulator.Faults{Rates: map[simulator.Fault]float64{}}
	for _, arg := range args {
		name, text, _ := strings.Cut(arg, "=")
		rate, err := strconv.ParseFloat(text, 64)
		if err != nil || !slices.Contains(simulator.AllFaults(), simulator.Fault(name)) {
			ts.Fatalf("%q is not FAULT=RATE with one of %v", arg, simulator.AllFaults())
		}
		faults.Rates[simulator.Fault(name)] = rate
	}
	return faults
}

func (w *world) writeRequests(ts *testscript.TestScript, count, path string) {
	n, err := strconv.Atoi(count)
	ts.Check(err)
	requests := w.requests.Take(n)
	for _, request := range requests {
		w.hidden = append(w.hidden, request.DebtorAccount, request.CreditorAccount)
	}
	var file bytes.Buffer
	ts.Check(simulator.WriteRequests(&file, requests))
	ts.Check(os.WriteFile(ts.MkAbs(path), file.Bytes(), 0o600))
}

func printBooks(ts *testscript.TestScript, books simulator.Books) {
	posts := 0
	for _, traffic := range books.ByRequestID {
		posts += traffic.Posts
	}
	fmt.Fprintln(ts.Stdout(), "payments", len(books.Payments), "posts", posts)
	for _, payment := range books.Payments {
		fmt.Fprintln(ts.Stdout(), payment.BusinessID, payment.Outcome)
	}
}
