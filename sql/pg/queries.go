package pg

import (
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

//go:embed queries
var ownQueries embed.FS

func init() { AddQueries(ownQueries) }

// QueryName is the name after "-- name:" in one of the query files.
type QueryName string

var queries = map[QueryName]string{}

// columnList stands, in a statement, for the text that was added earlier under that name.
var columnList = regexp.MustCompile(`\{\w+_columns\}`)

// AddQueries makes the statements in a package's queries folder known by their names.
func AddQueries(files fs.FS) {
	paths, _ := fs.Glob(files, "queries/*.sql")
	for _, path := range paths {
		text, _ := fs.ReadFile(files, path)
		for _, block := range strings.Split(string(text), "-- name: ")[1:] {
			name, statement, _ := strings.Cut(block, "\n")
			AddQuery(QueryName(name), statement)
		}
	}
}

// AddQuery names one statement. It is for a package's init.
func AddQuery(name QueryName, statement string) {
	if queries[name] != "" {
		panic("pg: two queries are named " + name)
	}
	queries[name] = columnList.ReplaceAllStringFunc(strings.TrimSpace(statement), func(list string) string {
		return QueryName(strings.Trim(list, "{}")).SQL()
	})
}

// SQL is the statement's text.
func (n QueryName) SQL() string {
	statement, found := queries[n]
	if !found {
		panic("pg: no query is named " + n)
	}
	return statement
}

func (n QueryName) Failed(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("database: %s: %w", strings.ReplaceAll(string(n), "_", " "), err)
}
