package pay

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"payrecon/jobs/internal/wire/paycenter"
	"payrecon/recon"
	"payrecon/sql/pg"
)

// A legacy path finds only the payments of its own rail. The database remembers each one, so that
// a change of the settings hides no payment from lookups.

// pathMemory outlasts the last payment of a stage that began when its path was noted.
const pathMemory = recon.LookupWindow + 48*time.Hour

func (j Jobs) legacyPaths(ctx context.Context) (map[string]time.Time, error) {
	lastUsed := map[string]time.Time{}
	stored, err := j.DB.Setpoint(ctx, pg.LegacyPaths)
	if err == nil && stored != "" {
		err = json.Unmarshal([]byte(stored), &lastUsed)
	}
	maps.DeleteFunc(lastUsed, func(_ string, at time.Time) bool { return j.Now().Sub(at) > pathMemory })
	return lastUsed, err
}

// Client gives a client whose lookups reach every payment that can still be found.
func (j Jobs) Client(ctx context.Context, config paycenter.Config) (*paycenter.Client, error) {
	if config.API == recon.Legacy {
		lastUsed, err := j.legacyPaths(ctx)
		if err != nil {
			return nil, err
		}
		config.EarlierPaths = slices.Sorted(maps.Keys(lastUsed))
	}
	return paycenter.New(config), nil
}

// notePath follows a definite lookup: one comes before any payment, and a mistyped path gives none.
func (s *hubSession) notePath(ctx context.Context, path string) error {
	s.noting.Lock()
	defer s.noting.Unlock()
	if s.pathNoted {
		return nil
	}
	lastUsed, err := s.legacyPaths(ctx)
	if err != nil {
		return err
	}
	lastUsed[path] = s.Now()
	stored, err := json.Marshal(lastUsed)
	if err == nil {
		err = s.DB.SetSetpoint(ctx, pg.LegacyPaths, string(stored))
	}
	s.pathNoted = err == nil
	return err
}
