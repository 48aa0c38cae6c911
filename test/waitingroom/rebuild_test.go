package waitingroom_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

// verifyQueueSurvivesCacheLoss checks the queue order and the admissions before and after dropCache, which must delete
// the sale's Redis state.
func verifyQueueSurvivesCacheLoss(t *testing.T, deployment *testenv.Deployment, dropCache func(*waitingRoomFixture)) {
	f := newWaitingRoomFixture(t, deployment, 3, nil)
	queue := f.startSale(f.joinBuyers(8))
	f.requireQueueState(3, queue)
	queue = append(queue, f.joinBuyers(3)...)
	orderID := f.buyUnit(queue[0])

	dropCache(f)

	assert.Equal(t, api.QueueReasonBought, f.getQueueStatus(queue[0]).Reason)
	queue = append(queue, f.joinBuyers(1)...)
	f.requireQueueState(2, queue[1:])
	f.cancelOrder(queue[0], orderID)
	f.requireQueueState(3, queue[1:])
	for _, buyer := range queue[1:4] {
		f.buyUnit(buyer)
	}
	f.requireQueueState(0, queue[4:])
	f.nodeA.RequireCleanAudit(f.sale.ID)
}

func TestQueue_KeepsOrderAndAdmissionsAfterEmbeddedRestart(t *testing.T) {
	t.Parallel()
	deployment := testenv.StartDeployment(t, testenv.NewEmbeddedStores(t), nil)
	verifyQueueSurvivesCacheLoss(t, deployment, func(f *waitingRoomFixture) {
		assert.Zero(t, f.nodeA.Stop())
		f.nodeA.Restart()
	})
}

func TestQueue_CanBeJoinedForDistantSaleAfterEmbeddedRestart(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, testenv.StartDeployment(t, testenv.NewEmbeddedStores(t), nil), 1, nil)
	assert.Zero(t, f.nodeA.Stop())
	f.nodeA.Restart()
	f.nodeA.RequireCleanAudit(f.sale.ID)

	f.requireQueueState(1, f.startSale(f.joinBuyers(3)))

	f.nodeA.RequireCleanAudit(f.sale.ID)
}
