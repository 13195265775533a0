package sheet

import (
	"testing"

	"payrecon/recon"
)

const statementHeader = "date|rail|sent_count|sent_amount|received_count|received_amount\n"

func TestStatement(t *testing.T) {
	const rows = "2026-05-22|RTP|1200|1234.56|0|0\n2026-05-22|FedNow|2|30.00|1|5\n"
	date := day("2026-05-22")
	for name, content := range map[string]string{
		"clean":        statementHeader + rows,
		"totals":       statementHeader + rows + "Total||1,202|1264.56|1|5.00\n",
		"day's totals": statementHeader + rows + "2026-05-22|Total|1202|1264.56|1|5.00\n",
		"as typed": "Daily statement\nBusiness Date|Network|Outbound Count|Amount Sent|Items Received|Inbound Amount\n" +
			"5/22/2026|tch|1,200|$1,234.56|0|$ -\n20260522|FEDNOW|2.0|30|01|5.00\n",
		"xlsx": workbookOf(t, nil, []any{"date", "rail", "sent_count", "sent_amount", "received_count", "received_amount"},
			[]any{may22, "rtp", 1200, 1234.56, 0, 0}, []any{may22, "Fed Now", 2, 30, 1, 5}),
	} {
		t.Run(name, func(t *testing.T) {
			wantRows(t, Statement(fileOf(content), Options{}),
				recon.StatementLine{Date: date, Rail: recon.RTP, Sent: recon.Total{Count: 1200, Amount: 1234_56}},
				recon.StatementLine{Date: date, Rail: recon.FedNow, Sent: recon.Total{Count: 2, Amount: 30_00}, Received: recon.Total{Count: 1, Amount: 5_00}})
		})
	}
}

func TestRefusedStatementLines(t *testing.T) {
	for row, want := range map[string]string{
		"2026-05-22|ACH|1|5|0|0":     `rail "ACH" is not RTP, TCH or FedNow`,
		"2026-05-22||1|5|0|0":        "rail is empty",
		"2026-05-32|RTP|1|5|0|0":     `date "2026-05-32" is not a day`,
		"2026-05-22|RTP||5|0|0":      "sent_count is empty",
		"2026-05-22|RTP|1|5|0|":      "received_amount is empty",
		"2026-05-22|RTP|1.5|5|0|0":   `sent_count "1.5" is not a whole number`,
		"2026-05-22|RTP|$1|5|0|0":    `sent_count "$1" is not a whole number`,
		"2026-05-22|RTP|1.000|5|0|0": `sent_count "1.000" could be read two ways`,
		"2026-05-22|RTP|-1|5|0|0":    `sent_count "-1" is negative`,
		"2026-05-22|RTP|1|(5)|0|0":   "sent_amount is negative",
		"2026-05-22|RTP|1|5 CR|0|0":  "sent_amount is marked DR or CR",
		"2026-05-22|RTP|1|5|0|7":     "received_count is 0, but the amount is 7.00",
		"2026-05-22|RTP|1|0|0|0":     "sent_amount is zero, but the count is 1",
		"Total||3|5.00|3|7.00":       "the totals row counts 3, but the rows above count 2",
		"Total||2|7.00|3|5.00":       "the totals row says 7.00, but the rows add up to 5.00",
	} {
		wantProblem(t, Statement(fileOf(statementHeader+"2026-05-21|RTP|2|5.00|3|7.00\n"+row), Options{}), "line 3: "+want)
	}
	wantProblem(t, Statement(fileOf("date,rail,sent_count,sent_amount,received_count\n"), Options{}), "no column for received_amount")
}
