package app

import (
	"maps"
	"slices"

	"payrecon/recon"
)

type liquiditySettings struct {
	Floor map[recon.Rail]amount `toml:"floor"`
}

// Floors are the positions under which each rail's liquidity is warned of.
func (s Settings) Floors() map[recon.Rail]recon.Cents {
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
