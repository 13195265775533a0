package notify

import (
	"encoding/json"
	"fmt"

	"payrecon/recon"
	"payrecon/recon/notice"
	"payrecon/sql/ops"
)

// wordMail gives the mail for a message.
func (j Jobs) wordMail(m ops.Message) (subject, body string, err error) {
	if m.Type == notice.LiquidityLow {
		var news notice.LiquidityNews
		err = json.Unmarshal(m.Data, &news)
		subject, body = liquidityMail(news, j.Rules().DateOf(m.At))
		return subject, body, err
	}
	var news notice.ReportNews
	err = json.Unmarshal(m.Data, &news)
	subject, body = morningMail(news, j.Notify.PublicURL)
	return subject, body, err
}

func liquidityMail(n notice.LiquidityNews, day recon.Date) (subject, body string) {
	return fmt.Sprintf("payrecon %s (%s): %s position UNDER ITS FLOOR", day, n.Environment, n.Rail),
		fmt.Sprintf("The %s position of %s in %s is estimated at %s.\n\n%s\n\n"+
			"Check the position with the network, and fund it if need be. payrecon holds no payment on this figure, "+
			"and will not mail again until it has been back at the floor.\n", n.Rail, n.Institution, n.Environment, n.Headline(), n.Basis(day))
}
