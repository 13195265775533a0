package web

import "slices"

// section is a page in the navigation, and the pages under it.
type section struct {
	Path, Label string
	Current     bool
}

// Navigation lists the sections that this person may open, the daily ones first.
func (f frame) Navigation() (sections []section) {
	all := routes()
	for _, s := range []section{
		{Path: "/", Label: "Home"},
		{Path: "/payments", Label: "Payments"},
		{Path: "/exceptions", Label: "Exceptions"},
		{Path: "/approvals", Label: "Approvals"},
		{Path: "/reports", Label: "Reports"},
		{Path: "/balances", Label: "Balances"},
		{Path: "/returns", Label: "Returns"},
		{Path: "/corrections", Label: "Corrections"},
		{Path: "/rules", Label: "Rules"},
		{Path: "/imports", Label: "Imports"},
		{Path: "/runs", Label: "Runs"},
		{Path: "/audit", Label: "Audit log"},
	} {
		opens := func(r route) bool {
			return (r.pattern == "GET "+s.Path || r.pattern == "GET "+s.Path+"{$}") && f.May(r.role)
		}
		if slices.ContainsFunc(all, opens) {
			s.Current = s.Path == "/"+f.Section
			sections = append(sections, s)
		}
	}
	return sections
}
