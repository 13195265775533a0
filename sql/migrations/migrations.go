// Package migrations holds the schema as numbered SQL files. One that was released is never edited.
package migrations

import "embed"

// Files are the migrations, in goose's format.
//
//go:embed *.sql
var Files embed.FS
