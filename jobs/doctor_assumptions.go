package jobs

import (
	"slices"

	"payrecon/jobs/internal/wire/ees"
	"payrecon/jobs/internal/wire/jxchange"
	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/jobs/internal/wire/soap"
)

// Assumption is something that payrecon takes on trust about a service.
type Assumption struct {
	Service string `json:"service"`
	What    string `json:"what"`
	Value   string `json:"value"`
	// Setting is empty where only a new build can change the value.
	Setting    string `json:"setting,omitempty"`
	Overridden bool   `json:"overridden"`
}

// Assumptions lists those of the configured services. EES always counts, as its events can also be pushed or imported.
func (c Config) Assumptions() (list []Assumption) {
	add := func(service string, inForce, builtIn []soap.Assumption) {
		for _, a := range inForce {
			list = append(list, Assumption{service, a.What, a.Value, a.Setting, !slices.Contains(builtIn, a)})
		}
	}
	addHub := func(service string, config paycenter.Config) {
		if config.URL != "" {
			add(service, paycenter.Assumptions(config), paycenter.Assumptions(paycenter.Config{API: config.API, Table: config.Table}))
		}
	}
	addHub("PayCenter", c.PayCenter.Config)
	addHub("legacy API", c.PayCenter.Legacy)
	add("EES", ees.Assumptions(c.EES), ees.Assumptions(ees.Config{}))
	if core := c.Ledger.JXchange; core.URL != "" {
		add("jXchange", jxchange.Assumptions(core.Config), jxchange.Assumptions(jxchange.Config{TokenURL: core.TokenURL}))
	}
	return list
}
