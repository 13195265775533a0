package sheet

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"payrecon/recon"
)

var (
	errNotAnAmount   = errors.New("is not an amount of dollars such as 1234.50")
	errTwoReadings   = errors.New("could be read two ways")
	errOtherMark     = errors.New("does not fit the decimal mark")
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
	switch strings.ToUpper(text) {
	case "D", "DR", "DR.", "DB", "DBIT", "DEBIT", "DEBITS", "WITHDRAWAL", "WITHDRAWALS", "W/D":
		return debit
	case "C", "CR", "CR.", "CRDT", "CREDIT", "CREDITS", "DEPOSIT", "DEPOSITS":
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
	// 1234.50 is the form of nearly every amount, and takes the short way.
	if point := len(text) - len(".00"); point > 0 && text[point] == '.' && mark != ',' {
		dollars, dollarsErr := strconv.ParseUint(strings.TrimPrefix(text[:point], "-"), 10, 32)
		if cents, err := strconv.ParseUint(text[point+1:], 10, 8); err == nil && dollarsErr == nil {
			return amount{size: recon.Cents(dollars*100 + cents), mark: '.', side: parseType(text[:1])}, nil
		}
	}
	start, end := strings.IndexAny(text, digits), strings.LastIndexAny(text, digits)+1
	if start < 0 {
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
	point, pointErr := parseUnder(text, '.')
	comma, commaErr := parseUnder(text, ',')
	switch pointFits, commaFits := !errors.Is(pointErr, errNotAnAmount), !errors.Is(commaErr, errNotAnAmount); {
	case mark == ',' && commaFits, mark == 0 && !pointFits:
		return comma, commaErr
	case mark == ',' && pointFits, mark == '.' && !pointFits && commaFits:
		return amount{}, errOtherMark
	case mark == 0 && commaFits && point.mark != comma.mark:
		return amount{}, errTwoReadings
	}
	return point, pointErr
}

var thousands = regexp.MustCompile(`^[1-9]\d{0,2}((,\d{3})+|(\.\d{3})+|([ '’\x{a0}\x{202f}]\d{3})+)$`)

// parseUnder reads digits under one decimal mark, with any thousands in threes.
func parseUnder(text string, mark byte) (a amount, err error) {
	whole, fraction, hasMark := strings.Cut(text, string(mark))
	if hasMark {
		a.mark = mark
	}
	a.grouped = whole != "" && !allDigits(whole)
	if text == "" || hasMark && !allDigits(fraction) || a.grouped && !thousands.MatchString(whole) {
		return a, errNotAnAmount
	}
	a.size, err = recon.ParseCents(only(whole, unicode.IsDigit) + "." + fraction)
	return a, err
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
	var a amount
	a.size, err = recon.ParseCents(strconv.FormatFloat(size, 'f', decimals, 64))
	if value < 0 && a.size != 0 {
		a.side = debit
	}
	return a, err
}
