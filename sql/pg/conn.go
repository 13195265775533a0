package pg

import (
	"cmp"
	"context"
	"database/sql/driver"

	"github.com/lib/pq"
)

// connector gives connections that do two things which database/sql does not: send a COPY's rows in one piece,
// and keep their statements prepared from one transaction to the next.
type connector struct{ *pq.Connector }

type driverConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
	driver.NamedValueChecker
	driver.Pinger
	driver.SessionResetter
	driver.Validator
}

type driverStmt interface {
	driver.StmtExecContext
	driver.StmtQueryContext
}

type conn struct {
	driverConn
	prepared map[string]driverStmt
}

// mostPrepared is above the number of our named queries. Searches, which are put together, can come to more.
const mostPrepared = 500

func (c connector) Connect(ctx context.Context) (driver.Conn, error) {
	opened, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return conn{opened.(driverConn), map[string]driverStmt{}}, nil
}

// statement is nil for a text that is sent as it is. One without arguments may hold several statements.
func (c conn) statement(ctx context.Context, query string, args []driver.NamedValue) (driverStmt, error) {
	if c.prepared[query] == nil && len(args) > 0 && len(c.prepared) < mostPrepared {
		statement, err := c.PrepareContext(ctx, query)
		if err != nil {
			return nil, err
		}
		c.prepared[query] = statement.(driverStmt)
	}
	return c.prepared[query], nil
}

func (c conn) QueryContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Rows, error) {
	switch statement, err := c.statement(ctx, query, args); {
	case err != nil:
		return nil, err
	case statement != nil:
		return statement.QueryContext(ctx, args)
	default:
		return c.driverConn.QueryContext(ctx, query, args)
	}
}

func (c conn) ExecContext(ctx context.Context, query string, args []driver.NamedValue) (driver.Result, error) {
	if len(args) == 1 {
		if rows, isCopy := args[0].Value.(copyRows); isCopy {
			return c.copy(ctx, query, rows)
		}
	}
	switch statement, err := c.statement(ctx, query, args); {
	case err != nil:
		return nil, err
	case statement != nil:
		return statement.ExecContext(ctx, args)
	default:
		return c.driverConn.ExecContext(ctx, query, args)
	}
}

// copyRows is the one argument of a COPY: its lines, with no break after the last.
type copyRows string

func (c conn) CheckNamedValue(arg *driver.NamedValue) error {
	if _, isCopy := arg.Value.(copyRows); isCopy {
		return nil
	}
	return c.driverConn.CheckNamedValue(arg)
}

func (c conn) copy(ctx context.Context, query string, rows copyRows) (driver.Result, error) {
	statement, err := c.PrepareContext(ctx, query)
	if err != nil {
		return nil, err
	}
	result, err := statement.(interface {
		CopyData(context.Context, string) (driver.Result, error)
	}).CopyData(ctx, string(rows))
	return result, cmp.Or(err, statement.Close())
}
