package bai2

import (
	"strconv"
	"strings"
	"time"

	"payrecon/jobs/internal/wire/bankfile"
	"payrecon/recon"
)

// maxDistributions is far above the few days over which funds become available.
const maxDistributions = 1000

// amount gives nil for a blank.
func (s *scanner) amount(what string) *bankfile.Amount {
	text := s.field()
	if text == "" {
		return nil
	}
	amount, err := bankfile.ParseUnits(text)
	if err != nil {
		s.failf("%s %s %w", what, bankfile.Quote(text), err)
	}
	return &amount
}

func (s *scanner) count(what string) (count int, given bool) {
	text := s.field()
	if text == "" {
		return 0, false
	}
	count, err := strconv.Atoi(text)
	if err != nil || count < 0 {
		s.failf("%s %s is not a count", what, bankfile.Quote(text))
	}
	return count, true
}

func (s *scanner) date(what string) recon.Date {
	text := s.field()
	day, err := time.Parse("20060102", "20"+text)
	if err != nil {
		s.failf("%s %s is not a date such as 261005, which is YYMMDD", what, bankfile.Quote(text))
	}
	return recon.DateOf(day)
}

func (s *scanner) currency(otherwise bankfile.Currency) bankfile.Currency {
	text := s.field()
	if text == "" {
		return otherwise
	}
	currency, err := bankfile.ParseCurrency(text)
	s.fail(err)
	return currency
}

// id also drops the control characters that a database would refuse.
func (s *scanner) id(what string) string {
	text := s.field()
	s.fail(bankfile.CheckID(what, text))
	return strings.Join(strings.FieldsFunc(text, isPadding), " ")
}

func (s *scanner) typeCode(text string) int {
	code, err := strconv.ParseUint(text, 10, 16)
	if err != nil || len(text) != 3 {
		s.failf("the type code %s is not three digits", bankfile.Quote(text))
	}
	return int(code)
}

func (s *scanner) skip(fields int) {
	for range fields {
		s.field()
	}
}

// skipFunds passes over a funds type and the fields that it adds, which say only when money may be spent.
func (s *scanner) skipFunds() {
	switch kind := s.field(); strings.ToUpper(kind) {
	case "", "Z", "0", "1", "2":
	case "V":
		s.skip(2)
	case "S":
		s.skip(3)
	case "D":
		pairs, _ := s.count("the number of distributions")
		if pairs > maxDistributions {
			s.failf("funds type D is over the limit of %d distributions", maxDistributions)
			return
		}
		s.skip(2 * pairs)
	default:
		s.failf("the funds type %s is none of 0, 1, 2, D, S, V and Z", bankfile.Quote(kind))
	}
}
