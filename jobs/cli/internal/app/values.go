package app

import (
	"fmt"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"payrecon/recon"
)

// badValue is the kind of error to which the decoder adds a line number, quoted value or not.
func badValue(text []byte, problem string) error {
	return unstable.NewParserError(text, "%q %s", text, problem)
}

// amount is a struct so that a bare 5000 is read as dollars: the decoder would store it as cents.
type amount struct{ recon.Cents }

func (a *amount) UnmarshalText(text []byte) (err error) {
	if a.Cents, err = recon.ParseCents(string(text)); err != nil {
		return badValue(text, err.Error())
	}
	return nil
}

// dateOf is zero for a date that is not set.
func dateOf(date toml.LocalDate) recon.Date {
	if date == (toml.LocalDate{}) {
		return 0
	}
	return recon.DateOf(date.AsTime(time.UTC))
}

func datesOf(dates []toml.LocalDate) (days []recon.Date) {
	for _, date := range dates {
		days = append(days, dateOf(date))
	}
	return days
}

// duration is a struct so that a bare number, which has no unit, is refused.
type duration struct{ time.Duration }

func (d *duration) UnmarshalText(text []byte) (err error) {
	if d.Duration, err = time.ParseDuration(string(text)); err != nil {
		return badValue(text, `is not a length of time: use a form such as "30s", "15m" or "72h"`)
	}
	return nil
}

func (d duration) String() string {
	text := d.Duration.String()
	if d.Duration != 0 && d.Duration%time.Minute == 0 {
		text = strings.TrimSuffix(text, "0s")
	}
	if d.Duration != 0 && d.Duration%time.Hour == 0 {
		text = strings.TrimSuffix(text, "0m")
	}
	return text
}

// timeOfDay is a time on the clock, from 00:00 to 24:00.
type timeOfDay struct{ sinceMidnight time.Duration }

func (t *timeOfDay) UnmarshalText(text []byte) error {
	if string(text) == "24:00" {
		t.sinceMidnight = 24 * time.Hour
		return nil
	}
	clock, err := time.Parse("15:04", string(text))
	if err != nil {
		return badValue(text, `is not a time of day: use a form such as "19:01"`)
	}
	t.sinceMidnight = time.Duration(clock.Hour())*time.Hour + time.Duration(clock.Minute())*time.Minute
	return nil
}

// cutoff is a time at which a day ends. It is zero when unset, so midnight is written as 24:00.
type cutoff struct{ timeOfDay }

func (c *cutoff) UnmarshalText(text []byte) error {
	if err := c.timeOfDay.UnmarshalText(text); err != nil || c.sinceMidnight > 0 {
		return err
	}
	return badValue(text, `would end the day as it begins: write midnight as "24:00"`)
}

func (c cutoff) String() string {
	if c.sinceMidnight == 0 {
		return ""
	}
	return c.timeOfDay.String()
}

func (t timeOfDay) String() string {
	return fmt.Sprintf("%02d:%02d", t.sinceMidnight/time.Hour, t.sinceMidnight%time.Hour/time.Minute)
}
