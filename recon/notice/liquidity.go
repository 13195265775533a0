package notice

import (
	"time"

	"payrecon/recon"
)

// A rail's position has fallen under its floor, or is back.
const (
	LiquidityLow      Type = "liquidity.low"
	liquidityRestored Type = "liquidity.restored"
)

// LiquidityNews is the data of both.
type LiquidityNews struct {
	noticeSource
	recon.Position
}

// OfLiquidity tells how a position now stands to its floor.
func OfLiquidity(i recon.Institution, p recon.Position, at time.Time) Notice {
	kind := liquidityRestored
	if p.Watch == recon.UnderFloor {
		kind = LiquidityLow
	}
	return newNotice(i, kind, "liquidity "+string(p.Rail), at.UTC().Format(time.RFC3339Nano), at, LiquidityNews{sourceOf(i), p})
}
