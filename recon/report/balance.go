package report

import "payrecon/recon"

// Balance proves one rail's closing balance on one day:
//
//	Network - Books = Reconciling + Difference
type Balance struct {
	Date        recon.Date  `json:"date"`
	Rail        recon.Rail  `json:"rail"`
	Network     recon.Cents `json:"network"`
	Books       recon.Cents `json:"books"`
	Reconciling recon.Cents `json:"reconciling"`
	Difference  recon.Cents `json:"difference"`
}
