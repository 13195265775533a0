package web

import "payrecon/recon"

type linksPage struct {
	Links   leaf[recon.AwaitedLink]
	Here    string
	Refused []refusalGroup
}

func (v *visit) links() error        { return v.showLinks(nil) }
func (v *visit) decideOnLink() error { return v.decide(v.showLinks) }

func (v *visit) showLinks(refusals []refused) error {
	links, err := v.config.Reports.AwaitedLinks(v.ctx)
	if err != nil {
		return err
	}
	return v.render("returns", "Returns", linksPage{leafOf(v, links), v.r.URL.RequestURI(), groupRefusals(refusals, nil)})
}
