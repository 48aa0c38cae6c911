package waitingroom_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestJoinQueue_PutsOneRetryAtBackAcrossRestarts(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, testenv.StartDeployment(t, testenv.NewEmbeddedStores(t), nil), 1, nil)
	restartNode := func() {
		assert.Zero(t, f.nodeA.Stop())
		f.nodeA.Restart()
	}
	queue := f.startSale(f.joinBuyers(3))
	f.requireQueueState(1, queue)
	buyer := queue[0]
	orderID := f.buyUnit(buyer)
	require.Equal(t, api.QueueReasonBought, f.joinQueue(buyer).Reason, "an unpaid order allows no retry")
	f.cancelOrder(buyer, orderID)
	require.Equal(t, api.QueueReasonBought, f.getQueueStatus(buyer).Reason, "a poll does not join")

	f.joinQueue(buyer)

	queue = append(queue[1:], buyer)
	f.requireQueueState(1, queue)
	restartNode()
	f.requireQueueState(1, queue)
	f.nodeA.SetStock(f.sale.ID, 3)
	f.requireQueueState(3, queue)
	f.cancelOrder(buyer, f.buyUnit(buyer))
	assert.Equal(t, api.QueueReasonBought, f.joinQueue(buyer).Reason)
	restartNode()
	assert.Equal(t, api.QueueReasonBought, f.joinQueue(buyer).Reason)
	f.nodeA.RequireCleanAudit(f.sale.ID)
}
