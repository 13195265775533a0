package jobs

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// lateSunday is the number that crontab also gives to Sunday. The library knows only 0.
const lateSunday = 7

var (
	weekdayNames = []string{"sun", "mon", "tue", "wed", "thu", "fri", "sat"}
	weekdayRange = regexp.MustCompile(`^(\w+)(?:-(\w+))?(?:/(0*[1-9]\d*))?$`)
)

// withSundayAsZero rewrites the weekdays of five cron fields. What it cannot read is left for the library to judge.
func withSundayAsZero(spec string) (string, error) {
	fields := strings.Fields(spec)
	if len(fields) != 5 {
		return spec, nil
	}
	items := strings.Split(fields[4], ",")
	for i, item := range items {
		parts := weekdayRange.FindStringSubmatch(item)
		if parts == nil {
			continue
		}
		first, last := weekdayNumber(parts[1]), weekdayNumber(cmp.Or(parts[2], parts[1]))
		step, _ := strconv.Atoi(cmp.Or(parts[3], "1")) // one that overflows becomes the largest
		switch {
		case min(first, last) < 0 || max(first, last) > lateSunday:
			return "", errors.New("a weekday is 0 to 7, where both are Sunday, or SUN to SAT")
		case first == lateSunday:
			items[i] = fmt.Sprintf("0-%d/%d", last%lateSunday, step)
		case last == lateSunday || last == 0 && first > 0:
			items[i] = fmt.Sprintf("%d-6/%d", first, step)
			if (lateSunday-first)%step == 0 {
				items[i] += ",0"
			}
		}
	}
	fields[4] = strings.Join(items, ",")
	return strings.Join(fields, " "), nil
}

// weekdayNumber reads a number or a name, and gives -1 for anything else.
func weekdayNumber(text string) int {
	if number, err := strconv.Atoi(text); err == nil {
		return number
	}
	return slices.Index(weekdayNames, strings.ToLower(text))
}
