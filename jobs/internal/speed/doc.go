// Package speed holds the benchmarks of a large bank's night. Each runs the built program against
// a private PostgreSQL server with fsync on, checks the result against what was planted in the
// data, and measures its baseline in the same run:
//
//	go test ./jobs/internal/speed -run '^$' -benchtime 1x -timeout 0 -bench .
//
// The metrics are seconds (s), the baseline's seconds (base-s), their ratio, and the program's peak
// resident memory (peak-MB), which leaves out the server's. A missed target fails nothing, and a
// wrong answer does. These flags go after the package:
//
//	-speed.payments N    scales every benchmark; the default is 1,000,000
//	-speed.profiles DIR  writes a CPU profile of each command, numbered in order
//	-speed.keep DIR      keeps the loaded databases, so that a later run need not load them again
//
// Before work or a baseline is timed, the tables are analyzed and a checkpoint is made, so that neither
// pays for what came before it. Before a report they are also vacuumed. A night is timed as a whole:
// nothing is tidied between its imports and its report.
package speed
