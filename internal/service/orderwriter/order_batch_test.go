package orderwriter_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/service/order"
)

func TestCommitAttempts_PreservesValuesOfEachOrderInMixedBatch(t *testing.T) {
	f := newFixture(t)
	saleA := f.createSale(t, 2, 9, 9)
	saleA.updateStoredSale(func(sale *domain.Sale) error {
		sale.Items[1].Price = 70
		return nil
	})
	saleB := f.createSale(t, 2, 9)
	saleB.updateStoredSale(func(sale *domain.Sale) error {
		sale.Items[0].Price = 40
		sale.PayWithinSeconds = 60
		return nil
	})
	now := f.redis.Clock.Now()
	address := domain.Address{Recipient: "Li Na", Phone: "13800000000", Street: "1 Kettle Lane"}
	savedAddress, err := domain.SavedAddress{BuyerID: "with address", Address: address}.PrepareUpsert(nil, now)
	require.NoError(t, err)
	require.NoError(t, f.sql.Addresses.SaveAddress(t.Context(), savedAddress))
	iosAttempt := saleA.newAttempt("on iOS", 0, 1)
	iosAttempt.Channel = domain.ChannelIOS
	// Each attempt differs from the first in one property.
	expectedOrders := []struct {
		domain.Attempt
		sku                     string
		price, paymentTimeoutMs int64
		address                 *domain.Address
	}{
		{saleA.newAttempt("baseline", 0, 1), "0", unitPrice, 900_000, nil},
		{saleA.newAttempt("with address", 0, 1), "0", unitPrice, 900_000, &address},
		{saleA.newAttempt("second item", 1, 1), "1", 70, 900_000, nil},
		{saleA.newAttempt("two units", 0, 2), "0", unitPrice, 900_000, nil},
		{iosAttempt, "0", unitPrice, 900_000, nil},
		{saleB.newAttempt("baseline", 0, 1), "0", 40, 60_000, nil},
	}
	var attempts []domain.Attempt
	for _, expected := range expectedOrders {
		attempts = append(attempts, expected.Attempt)
	}

	saleA.commitAttempts(now, attempts...)

	for _, expected := range expectedOrders {
		order, err := f.newOrderService(0).GetOrder(order.Scope{}, expected.ID)
		require.NoError(t, err)
		assert.Equal(t, domain.Order{
			ID: expected.ID, SaleID: expected.SaleID, BuyerID: expected.BuyerID, ItemIndex: expected.ItemIndex,
			Quantity: expected.Quantity, Channel: expected.Channel, GoodsName: "Kettle", SKU: expected.sku, Price: expected.price,
			Currency: "CNY", CreatedAt: now, PaymentDeadline: now + domain.Timestamp(expected.paymentTimeoutMs),
			Status: domain.OrderStatusUnpaid, Revision: 1, ChangedAt: now, Address: expected.address,
		}, order)
	}
}

func listAttemptIDs(attempts ...domain.Attempt) (ids []domain.AttemptID) {
	for _, attempt := range attempts {
		ids = append(ids, attempt.ID)
	}
	return ids
}

func (s saleFixture) updateOrder(now domain.Timestamp, change domain.OrderChange, attempt domain.Attempt) {
	err := s.newOrderService(now).UpdateOrders(s.ctx, listAttemptIDs(attempt), change)
	require.NoError(s.t, err)
}

func (s saleFixture) listOverdueOrders(now domain.Timestamp, limit int, latestFirst bool) []domain.AttemptID {
	refs, err := s.sql.Orders.ListOverdueOrders(s.ctx, now, limit, latestFirst)
	require.NoError(s.t, err)
	return refs
}

func (s saleFixture) hasOverdueBatches(now domain.Timestamp) bool {
	hasOverdue, err := s.sql.Orders.HasOverdueBatches(s.ctx, now)
	require.NoError(s.t, err)
	return hasOverdue
}

func TestListOverdueOrders_ReturnsOnlyUnpaidOrdersFromTheirDeadline(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 9)
	now := s.redis.Clock.Now()
	deadline := now.Add(s.GetPaymentTimeout())
	unpaid := s.newAttempt("a", 0, 1)
	paid := s.newAttempt("b", 0, 1)
	cancelled := s.newAttempt("c", 0, 1)
	later := s.newAttempt("d", 0, 1)
	s.commitAttempts(now, unpaid, paid, cancelled)
	s.commitAttempts(now+1, later)
	s.updateOrder(now, domain.RecordPayment("receipt", unitPrice, "CNY"), paid)
	s.updateOrder(now, domain.NewStatusTransition(domain.OrderStatusCancelled), cancelled)

	assert.False(t, s.hasOverdueBatches(deadline-1))
	assert.Empty(t, s.listOverdueOrders(deadline-1, 9, false))
	assert.Equal(t, listAttemptIDs(unpaid), s.listOverdueOrders(deadline, 9, false))
	assert.True(t, s.hasOverdueBatches(deadline), "an order stays overdue until it has expired")

	s.updateOrder(deadline, domain.ExpireOrder, unpaid)
	assert.Empty(t, s.listOverdueOrders(deadline, 9, false))
	assert.False(t, s.hasOverdueBatches(deadline))
	assert.Equal(t, listAttemptIDs(later), s.listOverdueOrders(deadline+1, 9, false))
}

func TestListOverdueOrders_ReturnsWholeBatchesInEitherOrderAndSkipsPaidBatches(t *testing.T) {
	s := newFixture(t).createSale(t, 1, 9)
	now := s.redis.Clock.Now()
	deadline := now.Add(s.GetPaymentTimeout())
	paid := s.newAttempt("paid", 0, 1)
	middleBatch := []domain.Attempt{s.newAttempt("a", 0, 1), s.newAttempt("b", 0, 1)}
	latest := s.newAttempt("latest", 0, 1)
	s.commitAttempts(now-2, paid)
	s.commitAttempts(now-1, middleBatch...)
	s.commitAttempts(now, latest)
	s.updateOrder(now, domain.RecordPayment("receipt", unitPrice, "CNY"), paid)

	assert.ElementsMatch(t, listAttemptIDs(middleBatch...), s.listOverdueOrders(deadline, 1, false))
	assert.Equal(t, listAttemptIDs(latest), s.listOverdueOrders(deadline, 1, true))
}
