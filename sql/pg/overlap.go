package pg

// Overlap lets work compute while the database stores what it has copied. Any other statement waits
// for those copies, and gives the error of one that failed.
func (t *Tx) Overlap(work func() error) (err error) {
	if t.behind != nil {
		return work()
	}
	t.behind = &backlog{}
	defer func() {
		if failed := t.behind.wait(); failed != nil {
			err = failed
		}
		t.behind = nil
	}()
	return work()
}

// backlog runs statements in order, until one fails. A nil one runs them at once.
type backlog struct {
	last chan struct{}
	err  error
}

func (b *backlog) do(statement func() error) error {
	if b == nil {
		return statement()
	}
	before, done := b.last, make(chan struct{})
	b.last = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		if b.err == nil {
			b.err = statement()
		}
	}()
	return nil
}

func (b *backlog) wait() error {
	if b == nil || b.last == nil {
		return nil
	}
	<-b.last
	return b.err
}
