package speed

import (
	"testing"

	"payrecon/sql/storetest"
)

// The benchmarks are seldom run, so this keeps their data and the program in step.
func TestReportsFindWhatWasPlanted(t *testing.T) {
	for name, data := range map[string]traffic{
		"varied":     {perDay: 100 * len(breakTypes)},
		"anonymous":  {perDay: 50, oneAmount: true, anonymous: true},
		"all broken": {perDay: 50, allBroken: true},
	} {
		t.Run(name, func(t *testing.T) {
			k := newBank(t, storetest.URL(t))
			k.load(data.firstFiles()...)
			k.report(data)
			k.expectExceptionSheets(data)
		})
	}
}
