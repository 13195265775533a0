package app

import (
	"maps"
	"path/filepath"
	"slices"

	"payrecon/jobs/internal/ingest"
	"payrecon/jobs/internal/wire/sheet"
	"payrecon/recon"
	"payrecon/sql/store"
)

// railFileSettings are for the files that have a row for a rail's day.
type railFileSettings struct {
	fileSettings
	Inbox       string            `toml:"inbox"`
	DefaultRail recon.Rail        `toml:"default_rail"`
	Values      map[string]string `toml:"values"`
}

type statementSettings struct {
	railFileSettings
	Rails       []recon.Rail      `toml:"rails"`
	ItemColumns map[string]string `toml:"item_columns"`
	Account     accountTables     `toml:"account"`
}

type balancesSettings struct {
	railFileSettings
	FundsSide string `toml:"funds_side"`
}

func (s Settings) railFiles(f railFileSettings) sheet.Options {
	options := f.options(s.zone)
	options.Routing, options.Rail, options.Values = s.Institution.RoutingNumber, f.DefaultRail, f.Values
	return options
}

func (s Settings) statementFiles() sheet.Options {
	options := s.railFiles(s.Statement.railFileSettings)
	options.ItemColumns = s.Statement.ItemColumns
	return options
}

func (s Settings) balanceFiles() sheet.Options {
	options := s.railFiles(s.Balances.railFileSettings)
	options.FundsSide = s.Balances.FundsSide
	return options
}

func (s *Settings) checkRecords(p *problems) {
	p.files("statement", s.statementFiles(), sheet.StatementColumns)
	err := sheet.Options{Columns: s.Statement.ItemColumns}.Check(sheet.ItemColumns)
	p.unless(err == nil, "statement.item_%w", err)
	s.Statement.Account.check(p)
	p.files("balances", s.balanceFiles(), sheet.BalanceColumns)
	for _, rail := range s.Statement.Rails {
		p.rail("a rail in statement.rails", rail)
	}
	p.railFiles("statement", s.Statement.railFileSettings)
	p.railFiles("balances", s.Balances.railFileSettings)
	config, folders := s.Config(), map[string]store.BatchKind{}
	for _, kind := range ingest.InboxKinds() {
		if folder := config.Inbox(kind); folder != "" {
			other, shared := folders[filepath.Clean(folder)]
			p.unless(!shared, "%s.inbox is also %s.inbox: give each kind of file its own folder", kind, other)
			folders[filepath.Clean(folder)] = kind
		}
	}
}

func (p *problems) railFiles(table string, f railFileSettings) {
	p.folder(table+".inbox", f.Inbox)
	if f.DefaultRail != "" {
		p.rail(table+".default_rail", f.DefaultRail)
	}
}

type liquiditySettings struct {
	Floor map[recon.Rail]amount `toml:"floor"`
}

// Floors are the positions under which each rail's liquidity is warned of.
func (s Settings) Floors() map[recon.Rail]recon.Cents {
	if len(s.Liquidity.Floor) == 0 {
		return nil
	}
	floors := map[recon.Rail]recon.Cents{}
	for rail, floor := range s.Liquidity.Floor {
		floors[rail] = floor.Cents
	}
	return floors
}

func (p *problems) rail(key string, rail recon.Rail) {
	p.oneOf(key, string(rail), string(recon.RTP), string(recon.FedNow))
}

func (s *Settings) checkLiquidity(p *problems) {
	for _, rail := range slices.Sorted(maps.Keys(s.Liquidity.Floor)) {
		p.rail("a rail in liquidity.floor", rail)
		p.unless(s.Liquidity.Floor[rail].Cents >= 0, "liquidity.floor.%s is %s: use 0 or more", rail, s.Liquidity.Floor[rail])
	}
}
