package domain

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bojanz/currency"
)

// defaultCurrencyExponent applies to the stored goods and orders whose currency is not in ISO 4217's current list.
const defaultCurrencyExponent = 2

var currencyCodePattern = regexp.MustCompile(`^[A-Z]{3}$`)

// ParseCurrency returns the three-letter code in input, in upper case. It accepts a code that ISO 4217 has withdrawn,
// because stored goods and orders keep their currency.
func ParseCurrency(input string) (string, error) {
	code := strings.ToUpper(foldWidth(input))
	if !currencyCodePattern.MatchString(code) {
		return "", NewValidationError("currency", "%q is not an ISO 4217 code such as CNY or USD", input).
			WithReason(ReasonUnknownValue)
	}
	return code, nil
}

// ValidateCurrentCurrency returns a validation error unless code, a result of ParseCurrency, is one of ListCurrencies.
func ValidateCurrentCurrency(code string) error {
	if !currency.IsValid(code) {
		return NewValidationError("currency", "%q is not a current ISO 4217 currency such as CNY or USD", code).
			WithReason(ReasonUnknownValue)
	}
	return nil
}

// ListCurrencies returns the codes that new goods can have, in alphabetical order.
func ListCurrencies() []string { return slices.Sorted(slices.Values(currency.GetCurrencyCodes())) }

// GetCurrencyExponent returns the ISO 4217 exponent of code: one major unit is 10^exponent minor units.
func GetCurrencyExponent(code string) int {
	if digitCount, found := currency.GetDigits(code); found {
		return int(digitCount)
	}
	return defaultCurrencyExponent
}
