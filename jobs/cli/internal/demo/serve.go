package demo

import (
	"context"
	"crypto/rand"
	"time"

	"payrecon/recon"
	"payrecon/sql/users"
)

// DefaultListen is where the demo's pages are served, unless another place is asked for.
const DefaultListen = "127.0.0.1:8080"

// SignIn is an account that lasts as long as the demo.
type SignIn struct{ Name, Password string }

// serve opens the pages to two people, since one cannot approve their own work.
func (w *week) serve(ctx context.Context) error {
	for _, role := range []recon.Role{recon.Preparer, recon.Approver} {
		account := SignIn{string(role), rand.Text()}
		change := users.UserChange{Name: account.Name, By: "demo", At: w.now()}
		if err := w.app.Users.AddUser(ctx, change, role, account.Password); err != nil {
			return err
		}
		w.signIns = append(w.signIns, account)
	}
	w.servedSince.Store(new(time.Now()))
	return w.app.Serve(ctx)
}
