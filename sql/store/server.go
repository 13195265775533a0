package store

import "context"

// Server is what decides whether PostgreSQL keeps all that it has committed.
type Server struct {
	Version, Database     string
	Fsync, FullPageWrites bool
	// ReplicasLag says that there are replicas, and that a commit waits for none.
	ReplicasLag bool
}

// Server describes the database's server.
func (s *Store) Server(ctx context.Context) (Server, error) {
	return view(ctx, s, func(t *tx) (v Server, err error) {
		into := columns{&v.Version, &v.Database, &v.Fsync, &v.FullPageWrites, &v.ReplicasLag}
		err = t.each(ctx, "describe_server", nil, into, func() {})
		return v, err
	})
}
