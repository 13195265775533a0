package web

import (
	"payrecon/sql/store"
)

func (v *visit) account() error {
	return v.render("account", "Your account", struct {
		HasPassword bool
		MinLength   int
	}{string(v.session.Name) == v.session.User, store.MinPasswordLength})
}

// changePassword lets people replace the password that whoever added them knows.
func (v *visit) changePassword() error {
	form := v.r.PostForm
	if form.Get("new") != form.Get("again") {
		return v.retry(refusef("the two new passwords differ"), v.account)
	}
	_, err := v.store.Authenticate(v.ctx, v.session.User, form.Get("password"), v.address(), v.now)
	if err == nil {
		err = v.store.SetPassword(v.ctx, store.UserChange{Name: v.session.User, By: v.session.Name, At: v.now}, form.Get("new"))
	}
	if err != nil {
		return v.retry(err, v.account)
	}
	return v.redirect("/signin?changed=1")
}
