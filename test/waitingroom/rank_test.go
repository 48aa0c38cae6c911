package waitingroom_test

import (
	"encoding/hex"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func (f *waitingRoomFixture) joinQueue(buyer queuedBuyer) api.QueueStatus {
	return testenv.DecodeJSON[api.QueueStatus](f.getClient(buyer).Post(f.saleRoute+"/queue", nil).RequireStatus(http.StatusOK))
}

func (f *waitingRoomFixture) leaveQueue(buyer queuedBuyer) {
	f.getClient(buyer).Do(http.MethodDelete, f.saleRoute+"/queue", nil).RequireStatus(http.StatusNoContent)
}

func (f *waitingRoomFixture) listDraws(query string) api.DrawList {
	return testenv.DecodeJSON[api.DrawList](f.nodeB.Get(f.saleRoute + "/queue/draw" + query).RequireStatus(http.StatusOK))
}

func TestListDraws_HasEveryEarlyBuyerAtTheirRankAndNeverChanges(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 1, nil)
	arrivals := f.joinBuyers(6)
	f.leaveQueue(arrivals[0])
	f.nodeB.Get(f.saleRoute + "/queue/draw").RequireProblem(api.ProblemCodeNotStarted)
	seed := f.startSalePaused()
	queue := sortByLotteryHash(seed, arrivals[1:])
	var expected []api.Draw
	for i, buyer := range queue {
		expected = append(expected, api.Draw{Rank: int64(i + 1), Draw: hex.EncodeToString(computeLotteryHash(seed, buyer))})
	}

	assert.EqualValues(t, 6, f.joinQueue(arrivals[0]).Rank)
	f.leaveQueue(queue[1])

	assert.Equal(t, api.DrawList{Items: expected}, f.listDraws(""))
	assert.Equal(t, api.DrawList{Items: expected[2:4], NextCursor: new("4")}, f.listDraws("?cursor=2&limit=2"))
	assert.Empty(t, f.listDraws("?cursor=9").Items)
	assert.EqualValues(t, 3, f.getQueueStatus(queue[2]).Rank)
	f.nodeB.Get(f.saleRoute + "/queue/draw?cursor=-1").RequireProblem(api.ProblemCodeInvalidRequest)
}

func TestLeaveQueue_PassesAdmissionOnAndRejoinsAtBack(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 1, nil)
	queue := f.startSale(f.joinBuyers(3))
	f.requireQueueState(1, queue)

	f.leaveQueue(queue[0])
	f.leaveQueue(queue[0])

	f.getClient(queue[0]).Get(f.saleRoute + "/queue").RequireProblem(api.ProblemCodeNotFound)
	f.getClient(queue[0]).Post(f.saleRoute+"/path", nil).RequireProblem(api.ProblemCodeNotAdmitted)
	assert.EqualValues(t, 4, f.joinQueue(queue[0]).Rank)
	f.requireQueueState(1, []queuedBuyer{queue[1], queue[2], queue[0]})

	f.buyUnit(queue[1])
	f.leaveQueue(queue[1])
	assert.Equal(t, api.QueueReasonBought, f.joinQueue(queue[1]).Reason, "leaving must not give a second admission")
}

func TestJoinQueue_PutsMissedBuyerAtBack(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 1, testenv.JSON{"turnSeconds": 1})
	buyer := f.startSale(f.joinBuyers(1))[0]
	testenv.WaitUntil(t, "the admission to expire", func() bool { return f.getQueueStatus(buyer).State == api.QueueStateMissed })

	status := f.joinQueue(buyer)

	assert.Equal(t, api.QueueStateAdmitted, status.State)
	assert.EqualValues(t, 2, status.Rank)
	assert.Empty(t, status.Draw)
	assert.EqualValues(t, 2, f.getQueueStatus(buyer).Rank)
}

func TestGetQueueProgress_IsPublicAndAdvancesWithoutStatusRequests(t *testing.T) {
	t.Parallel()
	f := newWaitingRoomFixture(t, &sharedDeployment, 2, nil)
	arrivals := f.joinBuyers(205)
	queue := sortByLotteryHash(f.startSalePaused(), arrivals)
	f.nodeA.PostSaleAction(f.sale.ID, "resume")

	var response testenv.Response
	testenv.WaitUntil(t, "admittedRank to advance", func() bool {
		response = f.nodeB.Get(f.saleRoute + "/queue/progress")
		return response.Status == http.StatusOK && testenv.DecodeJSON[api.AdmissionProgress](response).AdmittedRank > 0
	})

	assert.Equal(t, "public, max-age=1", response.Header.Get("Cache-Control"))
	assert.Equal(t, api.AdmissionProgress{
		AdmittedRank: 2, Remaining: 2, Status: api.SaleStatusOpen, PollAfterMs: 5000, LotterySize: 205, RanksPerMinute: 1,
	}, testenv.DecodeJSON[api.AdmissionProgress](response))
	last := f.getQueueStatus(queue[204])
	require.EqualValues(t, 205, last.Rank)
	assert.EqualValues(t, 205, last.Position)
	assert.Equal(t, new(int64(5)), last.CheckAtRank)
	assert.Equal(t, new(int64(205*60)), last.EstimatedWaitSeconds)
	assert.Equal(t, new(int64(0)), f.getQueueStatus(queue[0]).CheckAtRank)
}
