package presenter

import (
	"seckill/api"
	"seckill/internal/domain"
)

// NewSavedAddress returns one of a buyer's saved addresses.
func NewSavedAddress(saved domain.SavedAddress) api.SavedAddress {
	return api.SavedAddress{ID: saved.ID.String(), Address: api.Address(saved.Address), Default: saved.IsDefault}
}

// NewAddressList returns a page of a buyer's saved addresses.
func NewAddressList(page domain.Page[domain.SavedAddress]) api.AddressList {
	return api.AddressList{Items: mapSlice(page.Items, NewSavedAddress), NextCursor: toNullableCursor(page.NextCursor)}
}
