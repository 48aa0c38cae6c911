package domain

import (
	"cmp"
	"unicode"
)

// maxAddresses is the maximum number of saved addresses per buyer.
const maxAddresses = 20

// Address is the shipping address of an order.
type Address struct {
	Phone      string
	PostalCode string
	Recipient  string
	Region     string
	Street     string
}

// Normalize normalizes the fields of a in place, and returns a validation error for the first invalid field.
func (a *Address) Normalize() error {
	var errRecipient, errPhone, errStreet error
	a.Recipient, errRecipient = requireNonBlank("recipient", a.Recipient)
	a.Phone, errPhone = parseDeliveryPhone(a.Phone)
	a.Street, errStreet = requireNonBlank("street", a.Street)
	a.Region = NormalizeWhitespace(a.Region)
	a.PostalCode = normalizeNumber(a.PostalCode)
	return cmp.Or(errRecipient, errPhone, errStreet)
}

// minPhoneDigits is the length of the shortest national numbers.
const minPhoneDigits = 4

// parseDeliveryPhone accepts any text with at least minPhoneDigits digits. A courier reads it, so it can be a number of
// any country, with an extension or a note.
func parseDeliveryPhone(input string) (string, error) {
	phone, err := requireNonBlank("phone", normalizeNumber(input))
	if err != nil {
		return "", err
	}
	digitCount := 0
	for _, r := range phone {
		if unicode.IsDigit(r) {
			digitCount++
		}
	}
	if digitCount < minPhoneDigits {
		return "", NewValidationError("phone", "must be a phone number with %d digits or more", minPhoneDigits).
			WithLimit(ReasonTooFewDigits, minPhoneDigits)
	}
	return phone, nil
}

// SavedAddress is an entry in a buyer's address book.
type SavedAddress struct {
	ID           ID
	BuyerID      string
	Address      Address
	DefaultSetAt Timestamp // the entry with the greatest value is the default
	IsDefault    bool
}

// PrepareUpsert returns a as it must be stored: as a replacement of the entry with the same ID, or as a new entry if
// a.ID is 0. existing holds the buyer's addresses, with the default first.
func (a SavedAddress) PrepareUpsert(existing []SavedAddress, now Timestamp) (SavedAddress, error) {
	index, found := findIndex(existing, func(other SavedAddress) bool { return other.ID == a.ID })
	switch {
	case found:
		a.DefaultSetAt = existing[index].DefaultSetAt
	case a.ID != 0:
		return a, NewNotFoundError("address")
	case len(existing) >= maxAddresses:
		return a, NewError(CodeConflict, "the maximum of %d saved addresses is reached; delete one first", maxAddresses).
			WithLimit(ReasonTooManyAddresses, maxAddresses)
	default:
		a.ID = NewID(now)
	}
	replacesDefault := found && index == 0
	a.IsDefault = a.IsDefault || replacesDefault || len(existing) == 0
	if a.IsDefault {
		a.DefaultSetAt = now
		if len(existing) > 0 {
			a.DefaultSetAt = max(now, existing[0].DefaultSetAt+1)
		}
	}
	// A stored address can become the default even if it would be rejected as new input.
	if found && a.Address == existing[index].Address {
		return a, nil
	}
	err := a.Address.Normalize()
	return a, err
}
