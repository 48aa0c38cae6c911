package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

var (
	homeAddress   = api.Address{Recipient: "前台", Phone: "13800000003", Region: "上海市", Street: "示例路 1 号", PostalCode: "012000"}
	officeAddress = api.Address{Recipient: "Mail room", Phone: "+8613800000004", Street: "2 Example Road"}
)

func createAddress(buyer testenv.Client, address api.Address, isDefault bool) api.SavedAddress {
	return decodeCreated[api.SavedAddress](buyer.Post("/me/addresses", JSON{"address": address, "default": isDefault}))
}

func TestAddresses(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)

	f.runParallel("default address applies to new orders only", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(4, JSON{"limitPerBuyer": 3})
		buyer := f.CreateBuyers(1)[0]
		assert.True(t, createAddress(buyer, homeAddress, false).Default)
		secondAddress := createAddress(buyer, officeAddress, false)
		firstOrder := f.createOrderAs(buyer, sale.ID, nil)

		buyer.Put("/me/addresses/"+secondAddress.ID, JSON{"address": officeAddress, "default": true}).RequireStatus(http.StatusOK)
		assert.Equal(t, &officeAddress, f.createOrderAs(buyer, sale.ID, nil).Address)
		assert.Equal(t, &homeAddress, firstOrder.getOrder().Address)

		buyer.Do(http.MethodDelete, "/me/addresses/"+secondAddress.ID, nil).RequireStatus(http.StatusNoContent)
		assert.Equal(t, &homeAddress, f.createOrderAs(buyer, sale.ID, nil).Address)
		assert.Nil(t, f.createOrder(sale.ID).Address)
	})

	f.runParallel("first address backfills orders without an address", func(t *testing.T, f apiFixture) {
		sale := f.CreateSale(2, nil)
		ownOrder := f.createOrder(sale.ID)
		otherBuyerOrder := f.createOrder(sale.ID)
		ownOrder.recordPayment("p-1")
		createAddress(ownOrder.buyer, homeAddress, false)

		assert.Equal(t, &homeAddress, ownOrder.getOrder().Address)
		assert.Nil(t, otherBuyerOrder.getOrder().Address)
	})

	f.runParallel("late payment applies an address saved after cancellation", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		order.cancelOrder()
		createAddress(order.buyer, homeAddress, false)
		assert.Equal(t, &homeAddress, order.recordPayment("late").Address)
	})

	f.runParallel("order address is editable until shipment", func(t *testing.T, f apiFixture) {
		order := f.buyLastUnit(nil)
		route := "/orders/" + order.ID + "/address"
		order.buyer.Put(route, homeAddress).RequireStatus(http.StatusOK)
		order.recordPayment("p-1")
		order.buyer.Put(route, officeAddress).RequireStatus(http.StatusOK)
		order.postStaffAction("ship", nil).RequireStatus(http.StatusOK)

		order.buyer.Put(route, homeAddress).RequireProblem(api.ProblemCodeConflict)
		assert.Equal(t, &officeAddress, order.getOrder().Address)
	})

	f.runParallel("addresses are normalized and limited to 20", func(t *testing.T, f apiFixture) {
		buyer := f.CreateBuyers(1)[0]
		rawAddress := api.Address{
			Recipient: " 前台\n", Phone: "１３８００００００03", Region: "上海市", Street: "示例路  1\t号", PostalCode: "０１２０００",
		}
		assert.Equal(t, homeAddress, createAddress(buyer, rawAddress, false).Address)
		rawAddress.Street = " "
		problem := buyer.Post("/me/addresses", JSON{"address": rawAddress}).RequireProblem(api.ProblemCodeInvalidRequest)
		assert.Equal(t, "street", problem.Field)

		for range 19 {
			createAddress(buyer, officeAddress, false)
		}
		buyer.Post("/me/addresses", JSON{"address": officeAddress}).RequireProblem(api.ProblemCodeConflict)
		addresses := decodeOK[api.AddressList](buyer.Get("/me/addresses")).Items
		assert.Len(t, addresses, 20)
		assert.Equal(t, homeAddress, addresses[0].Address)
	})
}
