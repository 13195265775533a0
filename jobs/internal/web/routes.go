package web

import "payrecon/recon"

// route is one thing that a browser can ask for.
type route struct {
	pattern string
	// role is the least that it needs. It is empty only for the way in.
	role  recon.Role
	serve func(*visit) error
}

const uploadRoute = "POST /reports/upload"

func routes() []route {
	return []route{
		{"GET /static/{file}", "", (*visit).static},
		{"GET /signin", "", (*visit).signInPage},
		{"POST /signin", "", (*visit).signIn},
		{"GET /signin/oidc", "", (*visit).beginSingleSignOn},
		{"GET " + callbackPath, "", (*visit).finishSingleSignOn},

		{"POST /signout", recon.Viewer, (*visit).signOut},
		{"GET /account", recon.Viewer, (*visit).account},
		{"POST /account", recon.Viewer, (*visit).changePassword},
		{"GET /{$}", recon.Viewer, (*visit).home},
		{"GET /reports", recon.Viewer, (*visit).reports},
		{"GET /reports/{version}", recon.Viewer, (*visit).report},
		{"GET /reports/{version}/download", recon.Viewer, (*visit).downloadReport},
		{"GET /reports/{version}/signoff", recon.Viewer, (*visit).downloadSignOff},
		{"GET /reports/rerun", recon.Viewer, (*visit).rerunPage},
		{"GET /exceptions", recon.Viewer, (*visit).exceptions},
		{"GET /exceptions/download", recon.Viewer, (*visit).downloadExceptions},
		{"GET /payments", recon.Viewer, (*visit).payments},
		{"GET /approvals", recon.Viewer, (*visit).approvals},
		{"GET /runs", recon.Viewer, (*visit).runs},
		{"GET /balances", recon.Viewer, (*visit).balances},
		{"GET /returns", recon.Viewer, (*visit).links},
		{"GET /corrections", recon.Viewer, (*visit).corrections},
		{"GET /rules", recon.Viewer, (*visit).rules},
		{"GET /imports", recon.Viewer, (*visit).imports},
		{"GET /audit", recon.Viewer, (*visit).auditLog},
		{"GET /audit/download", recon.Viewer, (*visit).downloadAuditLog},
		{"GET /evidence/{id}", recon.Viewer, (*visit).downloadEvidence},
		{"/", recon.Viewer, func(*visit) error { return errNoSuchPage }},

		// What needs an approver depends on who did what before, so recon decides that.
		{"POST /reports/rerun", recon.Preparer, (*visit).startRerun},
		{uploadRoute, recon.Preparer, (*visit).upload},
		{"POST /reports/{version}/sign", recon.Preparer, (*visit).sign},
		{"POST /exceptions", recon.Preparer, (*visit).decideOnList},
		{"POST /payments", recon.Preparer, (*visit).decideOnPayment},
		{"POST /payments/evidence", recon.Preparer, (*visit).attachEvidence},
		{"POST /returns", recon.Preparer, (*visit).decideOnLink},
		{"POST /rules", recon.Preparer, (*visit).decideOnRule},
		{"POST /imports", recon.Preparer, (*visit).decideOnImport},

		{"POST /approvals", recon.Approver, (*visit).answerApproval},
		{"POST /corrections", recon.Approver, (*visit).exportCorrections},
	}
}
