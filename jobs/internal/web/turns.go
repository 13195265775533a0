package web

// turns lets as many run at once as it has room for.
type turns chan struct{}

func (t turns) take(v *visit, work func() error) error {
	v.allowTime()
	select {
	case t <- struct{}{}:
		defer func() { <-t }()
		return work()
	case <-v.ctx.Done():
		return v.ctx.Err()
	}
}
