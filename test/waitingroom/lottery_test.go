package waitingroom_test

import (
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestLottery_OrderFollowsSeedNotArrival(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 5, nil)
	arrivals := f.joinBuyers(30)

	seed := f.startSalePaused()

	hash := sha256.Sum256(seed)
	assert.Equal(t, f.sale.Queue.SeedHash, hex.EncodeToString(hash[:]))
	queue := sortByLotteryHash(seed, arrivals)
	assert.NotEqual(t, arrivals, queue)
	f.requireQueueState(0, queue)
	assert.Equal(t, hex.EncodeToString(computeLotteryHash(seed, queue[0])), f.getQueueStatus(queue[0]).Draw)
}

func TestLottery_HidesSeedAndPositionBeforeStart(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 5, nil)

	status := f.getQueueStatus(f.joinBuyers(1)[0])

	assert.Equal(t, api.QueueStateWaiting, status.State)
	assert.Zero(t, status.Position)
	assert.Empty(t, status.Draw)
	assert.Empty(t, f.sale.Queue.Seed, "the seed must be hidden from staff too")
	assert.Empty(t, f.nodeB.WaitForSaleStatus(f.sale.ID, api.SaleStatusUpcoming).Queue.Seed)
	assert.NotEqual(t, f.sale.Queue.SeedHash, newWaitingRoomFixture(t, &sharedDeployment, 5, nil).sale.Queue.SeedHash)
}

func TestJoinQueue_AppendsLateBuyersInArrivalOrderAndIsIdempotent(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 2, nil)
	queue := f.startSale(f.joinBuyers(4))

	queue = append(queue, f.joinBuyers(8)...)
	for _, buyer := range []queuedBuyer{queue[7], queue[2], queue[0]} {
		f.getClient(buyer).Post(f.saleRoute+"/queue", nil).RequireStatus(http.StatusOK)
	}

	f.requireQueueState(2, queue)
	progress := testenv.DecodeJSON[api.ManagedSale](f.nodeA.Admin.Get("/admin" + f.saleRoute)).QueueProgress
	assert.Equal(t, &api.QueueProgress{Joined: 12, Admitted: 2, Waiting: 10}, progress)
}

func TestQueueStatus_RequiresJoinedBuyerAndWaitingRoom(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 1, nil)
	unqueuedBuyer := f.nodeA.CreateBuyers(1)[0]

	f.nodeA.Post(f.saleRoute+"/queue", nil).RequireProblem(api.ProblemCodeUnauthorized)
	unqueuedBuyer.Get(f.saleRoute + "/queue").RequireProblem(api.ProblemCodeNotFound)
	unqueuedBuyer.Post("/sales/"+f.nodeA.CreateSale(1, nil).ID+"/queue", nil).RequireProblem(api.ProblemCodeConflict)
}
