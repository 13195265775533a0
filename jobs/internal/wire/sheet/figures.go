package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"payrecon/jobs/internal/wire/xlsx"
	"payrecon/recon"
)

// amount reads money, and reports whether there was any that could be read.
func (f *fields) amount(id columnID) (amount, bool) {
	c := f.value(id)
	if c.text == "" {
		return amount{}, false
	}
	a, err := f.parseAmount(c)
	if err != nil {
		f.fault(id, err.Error())
		return amount{}, false
	}
	return a, true
}

func (f *fields) parseAmount(c cell) (a amount, err error) {
	switch {
	case c.merged:
		return a, errors.New("is merged with the cell above, so it could count once or twice: give each row its own")
	case c.kind == xlsx.Date:
		return a, errors.New("is a date cell: format the column as a number and check its values")
	case c.kind == xlsx.Number:
		a, err = parseNumberCell(c.text)
	case strings.HasPrefix(c.text, "$") && trim(c.text[1:]) == "-": // how a spreadsheet's accounting format shows zero
		return a, nil
	case f.options.DecimalMark != "":
		a, err = parseAmount(c.text, f.options.DecimalMark[0])
	default:
		if a, err = parseAmount(c.text, 0); err == nil {
			err = f.followMark(a)
		}
	}
	switch {
	case err == nil:
		if err = f.implyDecimals(&a); err == nil {
			return a, nil
		}
	case recon.IsScientific(strings.NewReplacer("E-", "E+", "e-", "e+", "-", "").Replace(c.text)):
		err = errors.New("is in scientific notation, which may have lost digits: format the column as a number with two decimals")
	case errors.Is(err, errTwoReadings):
		f.needs.DecimalMark = true
		err = fmt.Errorf(`%w: set %s to "." or ","`, err, f.setting("decimal_mark"))
	case errors.Is(err, errOtherMark) && f.options.DecimalMark != "":
		err = fmt.Errorf("%w %q: correct it, or change %s", err, f.options.DecimalMark, f.setting("decimal_mark"))
	case errors.Is(err, errOtherMark):
		err = fmt.Errorf(`%w "%c" of the rows above: correct it, or set %s`, err, f.seenMark, f.setting("decimal_mark"))
	}
	return a, fmt.Errorf("%s %w", quote(c.text), err)
}

func (f *fields) implyDecimals(a *amount) error {
	switch implied := f.options.ImpliedDecimals; {
	case implied == nil && a.padded:
		f.needs.ImpliedDecimals = true
		return fmt.Errorf("starts with zeros and has no decimal point, so it may be cents: set %s to true, or to false if it is dollars", f.setting("implied_decimals"))
	case implied == nil || !*implied:
	case a.mark != 0 || a.size%100 != 0:
		return fmt.Errorf("has a decimal point, though %s says that amounts have none", f.setting("implied_decimals"))
	default:
		a.size /= 100
	}
	return nil
}

// followMark holds a part to one decimal mark when the settings give none. In an American file,
// 12,50 is as likely to be 12,500 short of a digit, so a decimal comma needs some other sign.
func (f *fields) followMark(a amount) error {
	switch {
	case a.mark == 0 || a.mark == f.seenMark:
	case f.seenMark != 0:
		return errOtherMark
	case a.mark == ',' && !a.grouped && !f.semicolons:
		return errTwoReadings
	default:
		f.seenMark = a.mark
	}
	return nil
}

// parseWhole reads a count, which may have its thousands separated.
func (f *fields) parseWhole(c cell) (int, error) {
	mark := cmp.Or(f.options.DecimalMark, ".")[0]
	if c.kind == xlsx.Number {
		mark = '.'
	}
	digits, negative := strings.CutPrefix(c.text, "-")
	a, err := parseDigits(digits, mark)
	// Under the wrong mark, 1.000 would pass for 1.
	hasThreeDecimals := len(digits) > 4 && digits[len(digits)-4] == mark
	switch {
	case hasThreeDecimals && c.kind != xlsx.Number:
		return 0, fmt.Errorf("%s %w: write it without a separator, or set %s", quote(c.text), errTwoReadings, f.setting("decimal_mark"))
	case err != nil || a.size%100 != 0:
		return 0, fmt.Errorf("%s is not a whole number", quote(c.text))
	case negative:
		return 0, fmt.Errorf("%s is negative", quote(c.text))
	}
	return int(a.size / 100), nil
}
