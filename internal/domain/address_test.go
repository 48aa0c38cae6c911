package domain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func newAddress(phone string) domain.Address {
	return domain.Address{Recipient: "Front desk", Phone: phone, Street: "1 Example Road"}
}

func TestNormalizeAddress_RejectsInvisibleRequiredField(t *testing.T) {
	for _, text := range []string{"\u200b", "\ufeff \u2060", "\ufe0f", "\u3164", "\uffa0", "\u2800", "\u00ad\u202e", "\U000e0020"} {
		for field, address := range map[string]domain.Address{
			"recipient": {Recipient: text, Phone: "13800000003", Street: "1 Example Road"},
			"phone":     newAddress(text),
			"street":    {Recipient: "Front desk", Phone: "13800000003", Street: text},
		} {
			assert.EqualError(t, address.Normalize(), field+": must not be blank", "%+q", text)
		}
	}
}

func TestNormalizeAddress_KeepsJoinersInVisibleText(t *testing.T) {
	for _, recipient := range []string{"علی\u200cرضا", "\U0001f469\u200d\U0001f4bb", "葛\U000e0100城"} {
		address := newAddress("13800000003")
		address.Recipient = recipient
		require.NoError(t, address.Normalize())
		assert.Equal(t, recipient, address.Recipient)
	}
}

func TestNormalizeAddress_AcceptsPhoneOfAnyFormat(t *testing.T) {
	for input, expected := range map[string]string{
		"+1 (201) 555-0123 ext. 45": "+1 (201) 555-0123 ext. 45",
		"021-12345678转801":          "021-12345678转801",
		"＋４４　２０　７９４６　００００":          "+44 20 7946 0000",
		"\u202d13800000003\ufe0f":   "13800000003",
		"٠٥٠١٢٣٤٥٦٧":                "٠٥٠١٢٣٤٥٦٧",
		"4002":                      "4002",
	} {
		address := newAddress(input)
		require.NoError(t, address.Normalize(), input)
		assert.Equal(t, expected, address.Phone)
	}
}

func TestNormalizeAddress_RejectsPhoneWithTooFewDigits(t *testing.T) {
	for _, phone := range []string{"abc", "+", "n/a", "0", "abc123"} {
		address := newAddress(phone)
		assert.ErrorContains(t, address.Normalize(), "phone: must be a phone number", phone)
	}
}

func TestPrepareUpsert_ValidatesOnlyChangedAddress(t *testing.T) {
	stored := []domain.SavedAddress{{ID: 1, Address: newAddress("13800000003")}, {ID: 2, Address: newAddress("abc")}}

	saved, err := domain.SavedAddress{ID: 2, Address: newAddress("abc"), IsDefault: true}.PrepareUpsert(stored, 1000)
	require.NoError(t, err)
	assert.Equal(t, domain.Timestamp(1000), saved.DefaultSetAt)

	_, err = domain.SavedAddress{ID: 2, Address: newAddress("abcd")}.PrepareUpsert(stored, 1000)
	assert.ErrorContains(t, err, "phone: ")
}
