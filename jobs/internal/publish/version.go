package publish

import "runtime/debug"

// Version is this build's: its tag or commit, as the Go tool recorded it.
func Version() string {
	if build, ok := debug.ReadBuildInfo(); ok && build.Main.Version != "" {
		return build.Main.Version
	}
	return "(devel)"
}
