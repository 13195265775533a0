package bankfile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Amount is money in its currency's smallest unit.
type Amount int64

// maxDigits bounds an amount and a sum alike, so that a few of either can be added without overflowing.
const (
	maxDigits        = 18
	maxAmount Amount = 1e18 - 1
)

var (
	errNotDecimal = errors.New("is not an amount such as 1234.50")
	errNotWhole   = errors.New("is not a whole number, with no point or comma")
	errTooLarge   = fmt.Errorf("is over the limit of %d digits", maxDigits)
	errOverflow   = fmt.Errorf("the amounts add up to more than %d digits", maxDigits)
)

// ParseUnits reads a whole number of the smallest unit, which may be signed and padded with zeros.
func ParseUnits(text string) (Amount, error) {
	n, err := strconv.ParseInt(text, 10, 64)
	switch amount := Amount(n); {
	case errors.Is(err, strconv.ErrSyntax):
		return 0, errNotWhole
	case amount > maxAmount, amount < -maxAmount:
		return 0, errTooLarge
	default:
		return amount, nil
	}
}

// Add refuses a sum that is past the limit.
func (a *Amount) Add(more Amount) error {
	sum := *a + more
	if sum > maxAmount || sum < -maxAmount {
		return errOverflow
	}
	*a = sum
	return nil
}

// Currency is a code of ISO 4217.
type Currency string

// Dollars is the only currency that can be imported.
const Dollars Currency = "USD"

// Other currencies have two decimals.
var (
	withNoDecimals    = strings.Fields("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX VND VUV XAF XOF XPF")
	withThreeDecimals = strings.Fields("BHD IQD JOD KWD LYD OMR TND")
)

// ParseCurrency takes any three letters.
func ParseCurrency(text string) (Currency, error) {
	code := strings.ToUpper(text)
	if len(code) != 3 || strings.ContainsFunc(code, func(r rune) bool { return r < 'A' || r > 'Z' }) {
		return "", fmt.Errorf("the currency %s is not a code such as USD", Quote(text))
	}
	return Currency(code), nil
}

func (c Currency) decimals() int {
	switch {
	case c == Dollars:
		return 2
	case slices.Contains(withNoDecimals, string(c)):
		return 0
	case slices.Contains(withThreeDecimals, string(c)):
		return 3
	default:
		return 2
	}
}

// Parse reads a decimal number that is not negative. It never rounds.
func (c Currency) Parse(text string) (Amount, error) {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(text, "+"), ".")
	if digits := whole + fraction; digits == "" || strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > '9' }) {
		return 0, errNotDecimal
	}
	fraction = strings.TrimRight(fraction, "0")
	missing := c.decimals() - len(fraction)
	if missing < 0 {
		return 0, fmt.Errorf("has more than the %d decimals of its currency", c.decimals())
	}
	return ParseUnits("0" + whole + fraction + "000"[:missing])
}

// Format gives an amount with the currency's decimals: -1234.50.
func (c Currency) Format(a Amount) string {
	decimals, sign := c.decimals(), ""
	if a < 0 {
		a, sign = -a, "-"
	}
	digits := fmt.Sprintf("%0*d", decimals+1, a)
	point := len(digits) - decimals
	return sign + strings.TrimSuffix(digits[:point]+"."+digits[point:], ".")
}

// Total is a count with its sum.
type Total struct {
	Count  int
	Amount Amount
}

// Merge counts some more.
func (t *Total) Merge(more Total) error {
	t.Count += more.Count
	return t.Amount.Add(more.Amount)
}

// Sides are the totals of debits and of credits, both unsigned.
type Sides struct{ Debits, Credits Total }

// Of is the total of one side.
func (s *Sides) Of(debit bool) *Total {
	if debit {
		return &s.Debits
	}
	return &s.Credits
}

// Merge counts some more on both sides.
func (s *Sides) Merge(more Sides) error {
	if err := s.Debits.Merge(more.Debits); err != nil {
		return err
	}
	return s.Credits.Merge(more.Credits)
}

// Net is what the two add to a balance.
func (s Sides) Net() Amount { return s.Credits.Amount - s.Debits.Amount }
