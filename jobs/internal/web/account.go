package web

import "payrecon/sql/users"

func (v *visit) account() error {
	return v.render("account", "Your account", struct {
		HasPassword bool
		MinLength   int
	}{string(v.session.Name) == v.session.User, users.MinPasswordLength})
}

// changePassword lets people replace the password that whoever added them knows.
func (v *visit) changePassword() error {
	form := v.r.PostForm
	if form.Get("new") != form.Get("again") {
		return v.retry(refusef("the two new passwords differ"), v.account)
	}
	_, err := v.config.Users.Authenticate(v.ctx, v.session.User, form.Get("password"), v.address(), v.now)
	if err == nil {
		err = v.config.Users.SetPassword(v.ctx, users.UserChange{Name: v.session.User, By: v.session.Name, At: v.now}, form.Get("new"))
	}
	if err != nil {
		return v.retry(err, v.account)
	}
	return v.redirect("/signin?changed=1")
}
