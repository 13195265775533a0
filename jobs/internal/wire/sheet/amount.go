package sheet

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"payrecon/recon"
)

var (
	errNotAnAmount   = errors.New("is not an amount of dollars such as 1234.50")
	errTwoReadings   = errors.New("could be read two ways")
	errOtherMark     = errors.New("does not fit the decimal mark")
	errMayBeCents    = errors.New("starts with zeros and has no decimal point, so it may be cents")
	errNotCents      = errors.New("has a decimal point")
	errSignsDisagree = errors.New("is marked as both a debit and a credit")
)

// side is the direction of an amount, as the factor that signs it.
type side int8

const (
	unsigned side = 0
	debit    side = -1
	credit   side = 1
)

func (s side) String() string {
	if s == debit {
		return "debit"
	}
	return "credit"
}

func parseSide(text string) side {
	switch {
	case isAnyOf(text, "d", "dr", "dr.", "db", "dbit", "debit", "debits", "withdrawal", "withdrawals", "w/d"):
		return debit
	case isAnyOf(text, "c", "cr", "cr.", "crdt", "credit", "credits", "deposit", "deposits"):
		return credit
	}
	return unsigned
}

// parseType also takes a sign for a side.
func parseType(text string) side {
	switch text {
	case "-", "−", "–":
		return debit
	case "+":
		return credit
	}
	return parseSide(text)
}

// amount is money as it was written.
type amount struct {
	size recon.Cents
	side side
	// worded is set when DR or CR gave the side.
	worded bool
	// mark is the decimal mark that the digits showed, or 0.
	mark byte
	// grouped is set when the thousands were separated.
	grouped bool
	// padded is set for digits alone that start with a zero.
	padded bool
}

// signed returns the amount with a debit negative.
func (a amount) signed() recon.Cents {
	if a.side == debit {
		return -a.size
	}
	return a.size
}

// parseAmount reads text with the given decimal mark or, given 0, with the only one that fits.
func parseAmount(text string, mark byte) (amount, error) {
	if size, isPlain := plainCents(text); isPlain && mark != ',' {
		return amount{size: size, mark: '.'}, nil
	} else if size, isPlain := plainCents(strings.TrimPrefix(text, "-")); isPlain && mark != ',' {
		return amount{size: size, mark: '.', side: debit}, nil
	}
	start, end := 0, len(text)
	for start < end && !isDigit(text[start]) {
		start++
	}
	for start < end && !isDigit(text[end-1]) {
		end--
	}
	if start == end {
		return amount{}, errNotAnAmount
	}
	if start > 0 && (text[start-1] == '.' || text[start-1] == ',') && (start == 1 || !isLetter(text[start-2])) {
		start--
	}
	a, err := parseDigits(text[start:end], mark)
	a.padded = a.mark == 0 && a.size != 0 && text[start] == '0'
	if err == nil && end-start < len(text) {
		a.side, a.worded, err = parseSigns(text[:start], text[end:])
	}
	return a, err
}

// plainCents is the short way for 1234.50, the form of nearly every amount.
func plainCents(text string) (size recon.Cents, isPlain bool) {
	point := len(text) - len(".00")
	if point < 0 || len(text) > len("999999999.99") || text[point] != '.' {
		return 0, false
	}
	for i := range len(text) {
		if isDigit(text[i]) {
			size = size*10 + recon.Cents(text[i]-'0')
		} else if i != point {
			return 0, false
		}
	}
	return size, true
}

// signToken is one of the things that may surround the digits.
var signToken = regexp.MustCompile(`\pL+\.?|[^\s\pZ\p{Cf}]`)

// parseSigns reads a currency, a sign, parentheses, DR or CR.
func parseSigns(before, after string) (s side, worded bool, err error) {
	if strings.Contains(before, "(") != strings.Contains(after, ")") {
		return 0, false, errNotAnAmount
	}
	signs := 0
	for _, token := range signToken.FindAllString(strings.Replace(before, "(", "-", 1)+" "+strings.Replace(after, ")", "", 1), -1) {
		next := parseType(token)
		if parseSide(token) != unsigned {
			worded = true
		} else if next != unsigned {
			signs++
		}
		switch {
		case isAnyOf(token, "$", "usd", "us"):
		case next == unsigned || signs > 1:
			return 0, false, errNotAnAmount
		case s == -next:
			return 0, false, errSignsDisagree
		default:
			s = next
		}
	}
	return s, worded, nil
}

func parseDigits(text string, mark byte) (amount, error) {
	point, pointFits := splitNumber(text, '.')
	if pointFits && mark == '.' || allDigits(text) {
		return point.amount()
	}
	comma, commaFits := splitNumber(text, ',')
	switch {
	case !pointFits && !commaFits:
		return amount{}, errNotAnAmount
	case mark == ',' && commaFits, mark == 0 && !pointFits:
		return comma.amount()
	case mark != 0:
		return amount{}, errOtherMark
	case commaFits && point.mark != comma.mark:
		return amount{}, errTwoReadings
	}
	return point.amount()
}

// number is digits understood under one decimal mark.
type number struct {
	// plain is in the form that [recon.ParseCents] takes.
	plain   string
	mark    byte
	grouped bool
}

func (n number) amount() (amount, error) {
	size, err := recon.ParseCents(n.plain)
	return amount{size: size, mark: n.mark, grouped: n.grouped}, err
}

// splitNumber reports whether text is a number under the mark, with any thousands in threes.
func splitNumber(text string, mark byte) (n number, fits bool) {
	whole, fraction := text, ""
	if at := strings.IndexByte(text, mark); at >= 0 {
		whole, fraction, n.mark = text[:at], text[at+1:], mark
		if !allDigits(fraction) {
			return n, false
		}
	}
	lead, groups := cutWhile(whole, isDigit)
	if n.grouped = groups != ""; !n.grouped && n.mark != ',' {
		n.plain = text
		return n, true
	}
	if n.grouped {
		_, size := utf8.DecodeRuneInString(groups)
		separator := groups[:size]
		if lead == "" || len(lead) > 3 || lead[0] == '0' || !strings.ContainsAny(separator, ",. '’\u00a0\u202f") {
			return n, false
		}
		for group := range strings.SplitSeq(groups[len(separator):], separator) {
			if len(group) != 3 || !allDigits(group) {
				return n, false
			}
			lead += group
		}
	}
	n.plain = lead + "." + fraction
	return n, true
}

// spreadsheetDigits is how many digits of a number a spreadsheet keeps.
const spreadsheetDigits = 15

// parseNumberCell reads a binary float. What lies past a spreadsheet's precision, or below a
// millionth of a dollar, is the noise of its arithmetic; any more is a real fraction of a cent.
func parseNumberCell(text string) (amount, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return amount{}, errNotAnAmount
	}
	size := math.Abs(value)
	decimals := min(6, max(0, spreadsheetDigits-len(strconv.FormatFloat(size, 'f', 0, 64))))
	a, err := number{plain: strconv.FormatFloat(size, 'f', decimals, 64)}.amount()
	if value < 0 && a.size != 0 {
		a.side = debit
	}
	return a, err
}
