package cli

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"payrecon/jobs/cli/internal/app"
	"payrecon/jobs/internal/publish"
	"payrecon/recon"
	"payrecon/recon/report"
	"payrecon/sql/reports"
)

func (p *program) reports() *cobra.Command {
	return group("reports", "List, download, pack and verify issued reports",
		p.reportsList(), p.reportsDownload(), p.reportsSignOff(), p.reportsPack(), p.reportsVerify())
}

// reportView is an issued version as `reports list` prints it.
type reportView struct {
	Version int `json:"version"`
	recon.Range
	IssuedAt       time.Time      `json:"issued_at"`
	Nightly        bool           `json:"nightly"`
	Clean          bool           `json:"clean"`
	OutOfDate      bool           `json:"out_of_date"`
	Complete       bool           `json:"complete"`
	Balanced       bool           `json:"balanced"`
	OpenExceptions int            `json:"open_exceptions"`
	FileFormat     string         `json:"file_format"`
	SHA256         string         `json:"sha256"`
	Program        string         `json:"program"`
	SignOff        report.SignOff `json:"sign_off"`
}

func (p *program) reportsList() *cobra.Command {
	var limit limit
	cmd := p.listCommand("list", "List the issued versions, newest first",
		[]any{"VERSION", "DAYS", "ISSUED", "VERDICT", "FORMAT", "SHA-256", "SIGN-OFF"},
		func(ctx context.Context, a *app.App, out *listing) error {
			records, err := a.Reports.List(ctx, reports.Filter{Limit: limit.rows()})
			for _, r := range records {
				view := reportView{
					r.Version, r.Range, r.IssuedAt, r.Nightly, r.Clean(), r.SignOff.OutOfDate(), r.Complete, r.Balanced(), r.Summary.OpenExceptions,
					r.FileFormat, r.SHA256, r.Program, r.SignOff,
				}
				out.add(view, r.Version, r.Range, clock(r.IssuedAt, r.IssuedAt.Location()), standing(r), r.FileFormat, r.SHA256[:12], signOff(r.SignOff))
			}
			return err
		})
	limit.addTo(cmd, 30, "latest")
	return cmd
}

// signOff says how far a version is signed, and what has put it out of date.
func signOff(s report.SignOff) string {
	if s.OutOfDate() {
		return fmt.Sprintf("%s. %s", s, strings.Join(s.OutOfDateBecause, " "))
	}
	return s.String()
}

func (p *program) reportsDownload() *cobra.Command {
	var output outputFlags
	cmd := &cobra.Command{
		Use:   "download VERSION",
		Short: "Write out an issued version",
		Long:  "Write out an issued version. In the format that it was issued in, that is the very same file.\nAny other is made from its stored lines.",
		Args:  oneArgument,
		RunE: func(cmd *cobra.Command, args []string) error {
			version, err := numberOf[int]("a version", args[0], "reports list")
			if err != nil {
				return err
			}
			chosen, err := p.chooseFormat(output, "")
			if err != nil {
				return err
			}
			return p.withApp(cmd.Context(), func(a *app.App) error {
				return p.printPath(a.Publish().Download(cmd.Context(), version, chosen, p.destination(cmp.Or(output.path, "./"))))
			})
		},
	}
	output.addTo(cmd, "as it was issued", "this folder", reportFormats...)
	return cmd
}

// printPath says where a file went, unless that was standard output.
func (p *program) printPath(path string, err error) error {
	if err == nil && path != "" {
		p.printf("%s\n", path)
	}
	return err
}

func (p *program) reportsVerify() *cobra.Command {
	var manifest string
	cmd := &cobra.Command{
		Use:   "verify [VERSION|FILE|PACK]...",
		Short: "Check that stored versions or a pack are unchanged, or that a file is one that was issued",
		Long: "Check stored versions against the hashes that they were issued with: those named, or all.\nGiven a file, say which version it is.\n" +
			"Given a pack, check its files against its manifest. That needs no database and no settings.",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var packs, others []string
			for _, arg := range args {
				if _, notNumber := strconv.Atoi(arg); notNumber != nil && publish.IsPack(arg) {
					packs = append(packs, arg)
				} else {
					others = append(others, arg)
				}
			}
			manifest = strings.ToLower(strings.TrimSpace(manifest))
			if digest, notHex := hex.DecodeString(manifest); manifest != "" && (notHex != nil || len(digest) != sha256.Size || len(packs) != 1) {
				return app.Usagef("--manifest goes with one pack, and is the 64 digits and letters that `reports pack` printed")
			}
			for _, pack := range packs {
				err = errors.Join(err, p.verifyPack(cmd.Context(), pack, manifest))
			}
			if len(packs) > 0 && len(others) == 0 {
				return err
			}
			return errors.Join(err, p.inApp(p.verifyStored)(cmd, others))
		},
	}
	cmd.Flags().StringVar(&manifest, "manifest", "", "`SHA-256` that a pack's manifest must have")
	return cmd
}

func (p *program) verifyStored(ctx context.Context, a *app.App, args []string) (err error) {
	if len(args) == 0 {
		latest, err := a.Reports.List(ctx, reports.Filter{Limit: 1})
		if err != nil || len(latest) == 0 {
			return errors.Join(err, errors.New("there is no report to verify"))
		}
		for version := range latest[0].Version {
			args = append(args, strconv.Itoa(version+1))
		}
	}
	for _, arg := range args {
		err = errors.Join(err, p.verify(ctx, a, arg))
	}
	return err
}

func (p *program) verify(ctx context.Context, a *app.App, arg string) error {
	version, notNumber := strconv.Atoi(arg)
	if notNumber == nil {
		return p.say(fmt.Sprintf("Version %d is as it was issued.", version), a.Publish().Verify(ctx, version))
	}
	file, err := os.Open(arg)
	if err != nil {
		return err
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return err
	}
	found, err := a.Reports.List(ctx, reports.Filter{SHA256: hex.EncodeToString(hash.Sum(nil)), Limit: 1})
	switch {
	case err != nil:
		return err
	case len(found) == 0:
		return fmt.Errorf("%s is not a file that was issued: it was changed or saved again, or is in another format than its version's", arg)
	}
	p.printf("%s is version %d, for %s: %s.\n", arg, found[0].Version, found[0].Range, strings.TrimSuffix(signOff(found[0].SignOff), "."))
	return nil
}
