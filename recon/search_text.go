package recon

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// AmountRange holds both its ends. Most is zero where there is no upper one.
type AmountRange struct{ Least, Most Cents }

var (
	typedAmount = regexp.MustCompile(`^\$? ?(\d{1,3}(,\d{3})+|\d*)(\.\d*)?$`)
	rangeMark   = regexp.MustCompile(`\.\.|[-–]| to `)
)

// ParseDollars reads an amount as people type it. A comma stands only between thousands, so 1,50 is never 150.
func ParseDollars(text string) (Cents, error) {
	if !typedAmount.MatchString(text) {
		return 0, errNotAnAmount
	}
	return ParseCents(strings.NewReplacer("$", "", ",", "", " ", "").Replace(text))
}

// ParseAmountRange reads an amount as people type it, or a range such as 100..250, 100.. or ..250. No text is any amount.
func ParseAmountRange(text string) (AmountRange, error) {
	if text = strings.TrimSpace(text); text == "" {
		return AmountRange{}, nil
	}
	unread := Refusal("give an amount above zero such as 1,250.00, or a range such as 100..250, 100.. or ..250")
	// A statement shows a debit with a minus, which is no range.
	ends := rangeMark.Split(strings.TrimPrefix(text, "-"), 2)
	var cents [2]Cents
	for i, end := range ends {
		if end = strings.TrimSpace(end); end == "" {
			continue
		}
		var err error
		if cents[i], err = ParseDollars(end); err != nil || i == 1 && cents[i] == 0 {
			return AmountRange{}, unread
		}
	}
	switch r := (AmountRange{cents[0], cents[len(ends)-1]}); {
	case r == AmountRange{}:
		return r, unread
	case r.Most != 0 && r.Least > r.Most:
		return AmountRange{r.Most, r.Least}, nil
	default:
		return r, nil
	}
}

// String is what [ParseAmountRange] reads.
func (r AmountRange) String() string {
	switch {
	case r == AmountRange{}:
		return ""
	case r.Least == r.Most:
		return r.Least.String()
	case r.Most == 0:
		return fmt.Sprint(r.Least, "..")
	default:
		return fmt.Sprint(r.Least, "..", r.Most)
	}
}

var (
	// An account may be typed in groups, and a dollar sign or a mask apart from it.
	digitGroups = regexp.MustCompile(`^\d+([ -]\d+)+$`)
	looseSign   = regexp.MustCompile(`([$*•]) +`)
	spokenDay   = regexp.MustCompile(`(?i)\b([a-z]{3,9})\.? (\d\d?)(?:st|nd|rd|th)?(?:,? (20\d\d))?(?:,? |$)`)
	// fillers are said around an amount, an account or a day. To leave one out of a name only finds more.
	fillers = []string{"on", "for", "from", "to", "of", "in", "with", "ending", "ends", "account", "acct", "usd", "dollars"}
)

// ReadSearch lists what a person may mean by some words that are no id: a name, an amount, a day and an
// account, in any order. A bare number could be an account, an amount or part of a name, so it gives one of each.
func ReadSearch(text string, today Date) []PaymentFilter {
	text = strings.TrimSpace(looseSign.ReplaceAllString(text, "$1"))
	if dated := withDaysInDigits(text); dated != text {
		// May 19 could also be a name and an amount.
		return append(readWords(dated, today), readWords(text, today)...)
	}
	if !digitGroups.MatchString(text) || readDay(text, today) != 0 {
		return readWords(text, today)
	}
	var readings []PaymentFilter
	if amounts, err := ParseAmountRange(text); err == nil {
		readings = append(readings, PaymentFilter{Amounts: amounts})
	}
	if readings = append(readings, PaymentFilter{Account: Account(plain(text))}); strings.Contains(text, " ") {
		return append(readings, readWords(text, today)...)
	}
	return readings
}

// withDaysInDigits writes May 19, 2026 as 5/19/2026.
func withDaysInDigits(text string) string {
	return spokenDay.ReplaceAllStringFunc(text, func(day string) string {
		parts := spokenDay.FindStringSubmatch(day)
		for month := time.January; month <= time.December; month++ {
			if strings.HasPrefix(strings.ToLower(month.String()), strings.ToLower(parts[1])) {
				return strings.TrimSuffix(fmt.Sprintf("%d/%s/%s", month, parts[2], parts[3]), "/") + " "
			}
		}
		return day
	})
}

func readWords(text string, today Date) []PaymentFilter {
	var f PaymentFilter
	var words, numbers []string
	for word := range strings.FieldsSeq(text) {
		word = strings.Trim(word, ",;()")
		amounts, err := ParseAmountRange(word)
		switch day, unmasked := readDay(word, today), accountMask.ReplaceAllString(word, ""); {
		case word == "", word != text && slices.Contains(fillers, strings.ToLower(word)):
		case day != 0 && f.Days.From == 0:
			f.Days = Range{day, day}
		case day != 0:
			f.Days = f.Days.Including(day)
		case allDigits(word):
			numbers = append(numbers, word)
		case err == nil && f.Amounts == AmountRange{}:
			f.Amounts = amounts
		case len(unmasked) == shownDigits && allDigits(unmasked) && f.Account == "":
			f.Account = Account(unmasked)
		default:
			words = append(words, word)
		}
	}
	f.Name = strings.Join(words, " ")
	var readings []PaymentFilter
	for _, reading := range readNumbers(f, numbers) {
		if reading != (PaymentFilter{}) && reading.Check() == nil {
			readings = appendNew(readings, reading)
		}
	}
	return readings
}

// readNumbers gives each way to add bare numbers to a filter. Past two, they are a name's.
func readNumbers(f PaymentFilter, numbers []string) (readings []PaymentFilter) {
	if len(numbers) == 0 || len(numbers) > 2 {
		f.Name = strings.TrimSpace(f.Name + " " + strings.Join(numbers, " "))
		return []PaymentFilter{f}
	}
	number, rest := numbers[0], numbers[1:]
	if account := f; f.Account == "" {
		account.Account = Account(number)
		readings = readNumbers(account, rest)
	}
	if amounts, err := ParseAmountRange(number); err == nil && f.Amounts == (AmountRange{}) && number[0] != '0' {
		amount := f
		amount.Amounts = amounts
		readings = append(readings, readNumbers(amount, rest)...)
	}
	f.Name += " " + number
	return append(readings, readNumbers(f, rest)...)
}

// readDay is zero for what is no day. One without a year is the latest that has begun.
func readDay(word string, today Date) Date {
	switch strings.ToLower(word) {
	case "today":
		return today
	case "yesterday":
		return today - 1
	}
	for _, layout := range []string{time.DateOnly, "1/2/2006", "1/2/06", "1-2-2006"} {
		if t, err := time.Parse(layout, word); err == nil && Plausible(t) {
			return DateOf(t)
		}
	}
	for _, year := range []int{today.utc().Year(), today.utc().Year() - 1} {
		if t, err := time.Parse("1/2/2006", fmt.Sprint(word, "/", year)); err == nil && DateOf(t) <= today {
			return DateOf(t)
		}
	}
	return 0
}
