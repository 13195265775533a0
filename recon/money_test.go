package recon_test

import (
	"errors"
	"testing"

	"payrecon/recon"
)

func TestParseCents(t *testing.T) {
	for text, want := range map[string]recon.Cents{
		"0.01": 1, "12": 12_00, "12.5": 12_50, ".5": 50, "007.10": 7_10, "1.1500": 1_15, "-0.29": -29,
		"99999999999.99": 99_999_999_999_99,
	} {
		if got, err := recon.ParseCents(text); got != want || err != nil {
			t.Errorf("ParseCents(%q) = %s, %v, want %s", text, got, err, want)
		}
	}
}

func TestParseCentsNeverRoundsOrGuesses(t *testing.T) {
	for want, texts := range map[error][]string{
		recon.ErrNotAnAmount:    {"", ".", "-", "--1", "1e3", "1,000", "$1", " 1", "1.2.3", "NaN", "１"},
		recon.ErrFractionOfCent: {"0.001", "1.005", "0.30000000000000004"},
		recon.ErrAmountTooLarge: {"100000000000", "18446744073709551617"},
	} {
		for _, text := range texts {
			if got, err := recon.ParseCents(text); !errors.Is(err, want) {
				t.Errorf("ParseCents(%q) = %s, %v, want that it %v", text, got, err, want)
			}
		}
	}
}

func TestCentsAsText(t *testing.T) {
	for _, c := range []struct {
		amount         recon.Cents
		plain, dollars string
	}{
		{0, "0.00", "$0.00"},
		{-5, "-0.05", "-$0.05"},
		{999_99, "999.99", "$999.99"},
		{-1_000_00, "-1000.00", "-$1,000.00"},
		{123_456_789_012_345_67, "123456789012345.67", "$123,456,789,012,345.67"},
	} {
		equal(t, "for programs", string(must(c.amount.MarshalText())), c.plain)
		equal(t, "for people", c.amount.Dollars(), c.dollars)
		var read recon.Cents
		if err := read.UnmarshalText([]byte(c.plain)); err != nil || read != c.amount {
			t.Errorf("%s was read back as %s, %v", c.plain, read, err)
		}
	}
	if err := new(recon.Cents).UnmarshalText([]byte(".-5")); err == nil {
		t.Error("a sign among the cents was accepted")
	}
}
