package pg

import "context"

// Server is what decides whether PostgreSQL keeps all that it has committed.
type Server struct {
	Version, Database     string
	Fsync, FullPageWrites bool
	// ReplicasLag says that there are replicas, and that a commit waits for none.
	ReplicasLag bool
}

// Server describes the database's server.
func (db *DB) Server(ctx context.Context) (Server, error) {
	var v Server
	err := db.Row(ctx, "describe_server", nil, Columns{&v.Version, &v.Database, &v.Fsync, &v.FullPageWrites, &v.ReplicasLag})
	return v, err
}
