// Package waitingroom_test tests the waiting room through the HTTP API. Behaviour that depends on the admission
// duration is tested in the Redis store, with a simulated clock.
package waitingroom_test

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

var sharedDeployment testenv.Deployment

func TestMain(m *testing.M) { sharedDeployment.RunTests(m.Run) }

type queuedBuyer struct {
	id    string
	token string
}

// A waitingRoomFixture is a sale with a waiting room. Its buyers' requests alternate between the two nodes.
type waitingRoomFixture struct {
	t            *testing.T
	nodeA, nodeB *testenv.Node
	sale         api.ManagedSale
	saleRoute    string
	requestCount int
}

// newWaitingRoomFixture creates a sale that starts in one hour and whose admissions last one hour. fields override
// those of the request.
func newWaitingRoomFixture(t *testing.T, deployment *testenv.Deployment, stock int, fields testenv.JSON) *waitingRoomFixture {
	f := &waitingRoomFixture{t: t}
	f.nodeA, f.nodeB = deployment.GetNodes(t)
	saleFields := testenv.JSON{
		"admission":   "queue",
		"turnSeconds": 3600,
		"startsAt":    time.Now().Add(time.Hour).Format(time.RFC3339),
	}
	maps.Copy(saleFields, fields)
	f.sale = f.nodeA.CreateSale(stock, saleFields)
	f.saleRoute = "/sales/" + f.sale.ID
	return f
}

// getClient returns a client for buyer on the node that the previous call did not use.
func (f *waitingRoomFixture) getClient(buyer queuedBuyer) testenv.Client {
	f.requestCount++
	return []*testenv.Node{f.nodeA, f.nodeB}[f.requestCount%2].WithToken(buyer.token)
}

func (f *waitingRoomFixture) joinBuyers(count int) (buyers []queuedBuyer) {
	for _, client := range f.nodeA.CreateBuyers(count) {
		buyer := queuedBuyer{token: client.Token}
		response := f.getClient(buyer).Post(f.saleRoute+"/queue", nil).RequireStatus(http.StatusOK)
		buyer.id = testenv.DecodeJSON[api.QueueStatus](response).BuyerID
		buyers = append(buyers, buyer)
	}
	return buyers
}

// startSalePaused starts the sale paused, so that no buyer is admitted, and returns the published lottery seed.
func (f *waitingRoomFixture) startSalePaused() []byte {
	f.nodeA.PostSaleAction(f.sale.ID, "pause")
	update := testenv.JSON{"startsAt": time.Now().Format(time.RFC3339)}
	f.nodeA.Admin.Patch("/admin"+f.saleRoute, update).RequireStatus(http.StatusOK)
	seed, err := hex.DecodeString(f.nodeB.WaitForSaleStatus(f.sale.ID, api.SaleStatusPaused).Queue.Seed)
	require.NoError(f.t, err)
	return seed
}

// startSale starts the sale, and returns buyers in the lottery order of the published seed.
func (f *waitingRoomFixture) startSale(buyers []queuedBuyer) []queuedBuyer {
	queue := sortByLotteryHash(f.startSalePaused(), buyers)
	f.getQueueStatuses(queue)
	f.nodeA.PostSaleAction(f.sale.ID, "resume")
	f.nodeB.WaitForSaleStatus(f.sale.ID, api.SaleStatusOpen)
	return queue
}

func computeLotteryHash(seed []byte, buyer queuedBuyer) []byte {
	mac := hmac.New(sha256.New, seed)
	mac.Write([]byte(buyer.id))
	return mac.Sum(nil)
}

func sortByLotteryHash(seed []byte, buyers []queuedBuyer) []queuedBuyer {
	return slices.SortedFunc(slices.Values(buyers), func(left, right queuedBuyer) int {
		return bytes.Compare(computeLotteryHash(seed, left), computeLotteryHash(seed, right))
	})
}

// getQueueStatus retries while the response has a Retry-After header, which a cache rebuild and the rate limit both
// set.
func (f *waitingRoomFixture) getQueueStatus(buyer queuedBuyer) api.QueueStatus {
	var response testenv.Response
	testenv.WaitUntil(f.t, "a queue status without Retry-After", func() bool {
		response = f.getClient(buyer).Get(f.saleRoute + "/queue")
		return response.Header.Get("Retry-After") == ""
	})
	return testenv.DecodeJSON[api.QueueStatus](response.RequireStatus(http.StatusOK))
}

// getQueueStatuses polls for buyers in reverse order, so that request order cannot be mistaken for queue order.
func (f *waitingRoomFixture) getQueueStatuses(buyers []queuedBuyer) []api.QueueStatus {
	statuses := make([]api.QueueStatus, len(buyers))
	for i, buyer := range slices.Backward(buyers) {
		statuses[i] = f.getQueueStatus(buyer)
	}
	return statuses
}

// requireQueueState requires that the first admittedCount of buyers are admitted, and that the others wait in the order
// given.
func (f *waitingRoomFixture) requireQueueState(admittedCount int, buyers []queuedBuyer) {
	f.t.Helper()
	f.getQueueStatuses(buyers)
	for i, status := range f.getQueueStatuses(buyers) {
		if i < admittedCount {
			require.Equal(f.t, api.QueueStateAdmitted, status.State, "buyer %d", i)
		} else {
			require.Equal(f.t, api.QueueStateWaiting, status.State, "buyer %d", i)
			require.EqualValues(f.t, i-admittedCount+1, status.Position, "buyer %d", i)
		}
	}
}

// buyUnit buys one unit, requires the attempt to win, and returns the order ID.
func (f *waitingRoomFixture) buyUnit(buyer queuedBuyer) string {
	result := f.getClient(buyer).BuyAndWait(f.sale.ID, nil)
	require.Equal(f.t, api.ResultStatusWon, result.Status)
	return result.OrderID
}

func (f *waitingRoomFixture) cancelOrder(buyer queuedBuyer, orderID string) {
	f.getClient(buyer).Post("/orders/"+orderID+"/cancel", nil).RequireStatus(http.StatusOK)
}
