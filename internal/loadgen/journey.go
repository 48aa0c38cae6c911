package loadgen

import (
	"context"
	"net/http"
	"time"

	"seckill/api"
)

// DeliveryAddress is the address that every simulated buyer sets.
var DeliveryAddress = api.Address{Recipient: "Front desk", Phone: "+8613800000003", Street: "1 Example Road"}

// NewPayment returns the payment of an order for one unit. Its reference depends only on orderID, so a retry is safe.
func NewPayment(orderID string) api.PaymentInput {
	return api.PaymentInput{Reference: "load-" + orderID, Amount: Price, Currency: Currency}
}

// SetAddress sets DeliveryAddress on an order of buyer.
func (c *Client) SetAddress(ctx context.Context, buyer Buyer, orderID string) error {
	return c.Call(ctx, buyer.Token, http.MethodPut, "/orders/"+orderID+"/address", &DeliveryAddress, nil)
}

// RecordPayment records the NewPayment of an order with the admin key.
func (c *Client) RecordPayment(ctx context.Context, orderID string) error {
	return c.CallAdmin(ctx, http.MethodPost, "/admin/orders/"+orderID+"/payments", NewPayment(orderID), nil)
}

func (u *virtualUser) startOrderSteps() {
	u.orderID = u.result.OrderID
	u.provisionalRetryCount = 0
	u.step = StepOrderRead
}

// sendOrderRequest sends a step that follows `won`. To save CPU time it does not decode the order in the response; the
// audit shows whether the payments were applied.
func (u *virtualUser) sendOrderRequest(ctx context.Context) error {
	switch u.step {
	case StepAddress:
		return u.run.client.SetAddress(ctx, u.buyer, u.orderID)
	case StepPayment:
		return u.run.client.RecordPayment(ctx, u.orderID)
	}
	return u.run.client.Call(ctx, u.buyer.Token, http.MethodGet, "/orders/"+u.orderID, nil, nil)
}

// advanceOrderStep handles the success, at receivedAt, of a step that follows `won`.
func (u *virtualUser) advanceOrderStep(receivedAt time.Time, stats *workerStats) {
	switch u.step {
	case StepOrderRead:
		u.step = StepAddress
	case StepAddress:
		u.step = StepPayment
	case StepPayment:
		stats.paidCount++
		stats.lastPaidAt = receivedAt
		u.result.Status = StatusWon
	}
}
