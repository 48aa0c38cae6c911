package sqlstore_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

// These literals are the formats that commit 4dda09c stores. Existing databases hold them, so they must not change.
const (
	storedAddress = `{"phone":"+8613800000000","postalCode":"200000","recipient":"李娜","region":"Shanghai",` +
		`"street":"1 Kettle Lane"}`
	storedMinimalAddress = `{"phone":"1","recipient":"Li","street":"Lane"}`
	storedShipment       = `{"carrier":"SF","trackingNumber":"SF123"}`
	storedSKUs           = `[{"code":"white","price":90},{"code":"black","imageUrl":"/black.png","label":"Black","price":100}]`
	storedEventEntries   = `[{"ids":["0102030405060708090a0b0c0d0e0f10"],"status":"refunded","revision":4,"changedAt":1400,` +
		`"releasedAt":1150,` +
		`"restocked":true,"address":` + storedAddress + `,"shipment":` + storedShipment + `,"payments":[` +
		`{"reference":"first","amount":160,"state":"refunded","recordedAt":1200},` +
		`{"reference":"second","amount":150,"state":"owed","recordedAt":1300}]},` +
		`{"ids":["02000000000000000000000000000000","03000000000000000000000000000000"],` +
		`"status":"unpaid","revision":1,"changedAt":1100}]`
)

func TestStoredJSON_GoodsSKUs(t *testing.T) {
	f := newFixture(t)

	require.NoError(t, f.Goods.CreateGoods(t.Context(), newGoods()))

	assert.Equal(t, []string{storedSKUs}, queryStrings(t, f.rawDB, "SELECT skus FROM goods"))
}

func TestStoredJSON_SavedAddress(t *testing.T) {
	f := newFixture(t)
	minimalAddress := domain.Address{Phone: "1", Recipient: "Li", Street: "Lane"}

	require.NoError(t, f.Addresses.SaveAddress(t.Context(), domain.SavedAddress{ID: 1, BuyerID: "a", Address: newAddress()}))
	require.NoError(t, f.Addresses.SaveAddress(t.Context(), domain.SavedAddress{ID: 2, BuyerID: "a", Address: minimalAddress}))

	stored := queryStrings(t, f.rawDB, "SELECT address FROM saved_addresses ORDER BY id")
	assert.Equal(t, []string{storedAddress, storedMinimalAddress}, stored)
}

func TestStoredJSON_OrderAddressAndShipment(t *testing.T) {
	f := newFixture(t)
	f.createOrder(newOrder())
	minimalOrder := newOrder()
	minimalOrder.ID = domain.AttemptID{2}
	minimalOrder.OrderState = domain.OrderState{Status: domain.OrderStatusShipped, Revision: 3, Shipment: &domain.Shipment{}}
	f.createOrder(minimalOrder)

	addresses := queryStrings(t, f.rawDB, "SELECT COALESCE(address, 'SQL NULL') FROM orders ORDER BY id")
	assert.Equal(t, []string{storedAddress, "SQL NULL"}, addresses)
	assert.Equal(t, []string{storedShipment, "{}"}, queryStrings(t, f.rawDB, "SELECT shipment FROM orders ORDER BY id"))
}

func TestStoredJSON_EventEntries(t *testing.T) {
	f := newFixture(t)
	unpaid := domain.OrderState{Status: domain.OrderStatusUnpaid, Revision: 1, ChangedAt: 1100}
	orders := []domain.Order{
		{ID: testOrderID, OrderState: newOrder().OrderState},
		{ID: domain.AttemptID{2}, OrderState: unpaid},
		{ID: domain.AttemptID{3}, OrderState: unpaid},
	}

	require.NoError(t, f.Events.AppendEvents(t.Context(), orders, 1500))

	assert.Equal(t, []string{storedEventEntries}, queryStrings(t, f.rawDB, "SELECT entries FROM events"))
}
