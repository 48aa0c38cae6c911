//go:build upgrade

package upgrade

import (
	"github.com/stretchr/testify/assert"

	"seckill/internal/testenv"
)

func (d *dataset) createCancelledOrder(client apiClient) {
	saleID := createSale(client, testenv.AdminKey, "Lamp", 3, nil)
	client.waitForSaleStatus(saleID, "open")
	token := client.createBuyer("retry")
	d.cancelledOrder = attempt{token, saleID, client.createOrder(token, saleID, nil)}
	applyOrderAction(client, d.cancelledOrder, "cancel", "")
}

// verifyRetry requires the order that was cancelled under the release to give its buyer exactly one retry.
func (s *upgradeScenario) verifyRetry(client apiClient) {
	retry := s.cancelledOrder
	retry.orderID = client.createOrder(retry.token, retry.saleID, nil)
	assert.NotEqual(client.t, s.cancelledOrder.orderID, retry.orderID)

	applyOrderAction(client, retry, "cancel", "")
	assert.Equal(client.t, "limit_reached", client.tryPurchase(retry.token, retry.saleID, nil).Reason)
}
