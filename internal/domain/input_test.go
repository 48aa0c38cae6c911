package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func TestParseTimestamp_AcceptsCommonFormats(t *testing.T) {
	for _, input := range []string{
		"2027-01-02T12:00:00Z", "2027-01-02t12:00:00z", "2027-01-02T12:00:00.000Z", "2027-01-02T20:00:00+08:00",
		" 2027-01-02 20:00:00 +0800 ", "2027-01-02 20:00+08", "2027/1/2 20:00 GMT+08:00", "2027-01-02 12:00 UTC",
		"2027-01-02T07:00-05:00", "２０２７-01-02 20：00＋08：00",
	} {
		parsed, err := domain.ParseTimestamp("startsAt", input)
		assert.NoError(t, err, input)
		assert.Equal(t, time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC), parsed.Time(), input)
	}
}

func TestParseTimestamp_RejectsAmbiguousOrInvalidInputWithReason(t *testing.T) {
	for input, reason := range map[string]string{
		"2027-01-02 20:00": "no offset", "2027-01-02": "no offset", "9999-01-01T00:00:00Z": "between the years",
		"1969-01-01T00:00:00Z": "between the years", "2027-02-30T00:00:00Z": "not a date", "01/02/2027 20:00Z": "not a date",
		"tomorrow": "not a date", "": "not a date",
	} {
		_, err := domain.ParseTimestamp("startsAt", input)
		assert.ErrorContains(t, err, "startsAt: ", input)
		assert.ErrorContains(t, err, reason, input)
	}
}

func TestNormalizeCaptchaAnswer_IgnoresWidthSpacesAndLeadingZeros(t *testing.T) {
	for _, input := range []string{"85", " 85\n", "８５", "\u3000８ 5", "085"} {
		assert.Equal(t, "85", domain.NormalizeCaptchaAnswer(input), input)
	}
}

func TestParseCurrency_AcceptsOnlyISOCodesInAnyCase(t *testing.T) {
	code, err := domain.ParseCurrency(" ｃny ")
	assert.NoError(t, err)
	assert.Equal(t, "CNY", code)
	_, err = domain.ParseCurrency("yuan")
	assert.ErrorContains(t, err, "currency: ")
}
