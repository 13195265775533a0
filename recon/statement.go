package recon

// StatementLine is the network's own total of the payments that it settled on one day.
type StatementLine struct {
	Date     Date  `json:"date"`
	Rail     Rail  `json:"rail"`
	Sent     Total `json:"sent"`
	Received Total `json:"received"`
}
