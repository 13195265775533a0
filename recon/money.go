package recon

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Cents is an amount of US money.
type Cents int64

// maxDollarDigits keeps a sum of millions of amounts far from overflowing.
const maxDollarDigits = 11

var (
	errNotAnAmount    = errors.New("is not an amount such as 1234.50")
	errFractionOfCent = errors.New("has a fraction of a cent")
	errAmountTooLarge = errors.New("is too large to be a payment")
)

// ParseCents reads a plain decimal number of dollars. It never rounds.
func ParseCents(text string) (Cents, error) {
	unsigned, negative := strings.CutPrefix(text, "-")
	dollars, fraction, _ := strings.Cut(unsigned, ".")
	if dollars+fraction == "" || !allDigits(dollars) || !allDigits(fraction) {
		return 0, errNotAnAmount
	}
	dollars, fraction = strings.TrimLeft(dollars, "0"), strings.TrimRight(fraction, "0")
	if len(fraction) > 2 {
		return 0, errFractionOfCent
	}
	if len(dollars) > maxDollarDigits {
		return 0, errAmountTooLarge
	}
	var amount Cents
	for _, digit := range dollars + fraction + "00"[len(fraction):] {
		amount = amount*10 + Cents(digit-'0')
	}
	if negative {
		return -amount, nil
	}
	return amount, nil
}

func allDigits(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isDigit(r) })
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// Abs returns the amount without its sign.
func (c Cents) Abs() Cents { return max(c, -c) }

// String gives the amount for programs: -1234.50.
func (c Cents) String() string {
	text := make([]byte, 0, 24)
	if c < 0 {
		text = append(text, '-')
	}
	const digits = "0123456789"
	text = strconv.AppendInt(text, int64((c / 100).Abs()), 10)
	cents := (c % 100).Abs()
	return string(append(text, '.', digits[cents/10], digits[cents%10]))
}

// Dollars gives the amount for people: -$1,234.50.
func (c Cents) Dollars() string {
	text := withCommas(c.Abs().String(), ".00")
	if c < 0 {
		return "-$" + text
	}
	return "$" + text
}

// MarshalText writes the amount as [Cents.String] does.
func (c Cents) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads what MarshalText wrote. A total may pass the limit on one amount.
func (c *Cents) UnmarshalText(text []byte) error {
	if dollars, cents, _ := strings.Cut(string(text), "."); len(cents) == 2 && allDigits(cents) {
		if n, err := strconv.ParseInt(dollars+cents, 10, 64); err == nil {
			*c = Cents(n)
			return nil
		}
	}
	amount, err := ParseCents(string(text))
	if err != nil {
		return fmt.Errorf("%q %w", text, err)
	}
	*c = amount
	return nil
}

// Total is a count with its sum.
type Total struct {
	Count  int   `json:"count"`
	Amount Cents `json:"amount"`
}

// Add counts one more.
func (t *Total) Add(amount Cents) { t.Merge(Total{1, amount}) }

// Merge counts some more.
func (t *Total) Merge(more Total) { *t = t.Plus(more) }

// Plus adds in count and in amount.
func (t Total) Plus(other Total) Total { return Total{t.Count + other.Count, t.Amount + other.Amount} }

// Minus subtracts in count and in amount.
func (t Total) Minus(other Total) Total { return Total{t.Count - other.Count, t.Amount - other.Amount} }
