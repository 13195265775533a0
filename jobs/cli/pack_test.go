package cli

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestPack packs what the first release stored, since no command can sign. Its script can also:
//
//	restore FILE         loads a dump into the script's database
//	unzip FILE FOLDER
//	zip FOLDER FILE
func TestPack(t *testing.T) {
	t.Parallel()
	commands := scriptCommands()
	commands["restore"], commands["unzip"], commands["zip"] = positive(restore), positive(unzipTo), positive(zipFolder)
	testscript.Run(t, testscript.Params{Dir: "testdata/pack", Cmds: commands, Setup: func(env *testscript.Env) error {
		release, err := filepath.Abs(filepath.Join(releasesDir, "1"))
		if err != nil {
			return err
		}
		env.Setenv("RELEASE", release)
		return setUp(env)
	}})
}

func unzipTo(ts *testscript.TestScript, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(args[0]))
	ts.Check(err)
	defer archive.Close()
	ts.Check(os.CopyFS(ts.MkAbs(args[1]), archive))
}

func zipFolder(ts *testscript.TestScript, args []string) {
	file, err := os.Create(ts.MkAbs(args[1]))
	ts.Check(err)
	defer file.Close()
	archive := zip.NewWriter(file)
	ts.Check(archive.AddFS(os.DirFS(ts.MkAbs(args[0]))))
	ts.Check(archive.Close())
}
