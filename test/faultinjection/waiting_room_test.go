//go:build faultinjection

package faultinjection

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

const (
	// lotterySize exceeds the lookahead, so that some buyers poll only the progress.
	lotterySize       = 260
	lateBuyerCount    = 40
	admittedCount     = 10
	waitingRoomStock  = 30
	admissionDuration = time.Minute
)

func TestWaitingRoom_KeepsRanksThroughFaults(t *testing.T) {
	t.Run("Redis failover", func(t *testing.T) {
		group := testenv.StartRedisSentinel(t)
		runWaitingRoom(startDeploymentOnRedis(t, group.URL), admissionDuration, func(string) {
			group.Masters[0].Kill()
			group.Replicas[0].WaitForReply("role:master", "INFO", "replication")
		})
	})

	t.Run("Redis frozen for longer than an admission", func(t *testing.T) {
		const shortDuration = 4 * time.Second
		server := testenv.StartRedis(t)
		runWaitingRoom(startDeploymentOnRedis(t, server.URL), shortDuration, func(string) {
			server.Signal(syscall.SIGSTOP)
			time.Sleep(2 * shortDuration)
			server.Signal(syscall.SIGCONT)
		})
	})

	t.Run("key evicted", func(t *testing.T) {
		server := testenv.StartRedis(t)
		runWaitingRoom(startDeploymentOnRedis(t, server.URL), admissionDuration, func(saleID string) {
			keys := server.Client.Keys(t.Context(), "*:"+saleID+":line").Val()
			require.NoError(t, server.Client.Del(t.Context(), keys...).Err())
		})
	})

	t.Run("worker killed", func(t *testing.T) {
		d := startDeployment(t, testenv.NewServiceStores(t), nil)
		runWaitingRoom(d, admissionDuration, func(string) {
			d.worker.Kill()
			time.Sleep(3 * time.Second)
			d.worker.Restart()
		})
	})

	t.Run("MySQL killed", func(t *testing.T) {
		server := testenv.StartMySQL(t)
		runWaitingRoom(startDeployment(t, newStoresOnMySQL(t, server), nil), admissionDuration, func(string) {
			server.Kill()
			time.Sleep(5 * time.Second)
			server.Restart()
		})
	})
}

// runWaitingRoom calls injectFault while the first buyers hold admissions, the others wait and late buyers join. It then
// adds stock, and requires that no rank has changed and that exactly the lowest ranks win.
func runWaitingRoom(d *deployment, admissionDuration time.Duration, injectFault func(saleID string)) {
	t, node := d.t, d.apiNodes[0]
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	client := newLoadClient(t, d.baseURLs...)
	sale, err := client.CreateSale(ctx, loadgen.SaleSpec{
		Name: "Ticket", Stock: admittedCount, WaitingRoom: true, StartsIn: time.Hour, AdmissionDuration: admissionDuration,
	})
	require.NoError(t, err)
	buyers, err := client.CreateBuyers(ctx, "buyer-", lotterySize+lateBuyerCount)
	require.NoError(t, err)
	queue := drawLottery(d, sale.ID, buyers[:lotterySize])
	drawRoute := "/sales/" + sale.ID + "/queue/draw?limit=500"
	drawBefore := node.Get(drawRoute).RequireStatus(http.StatusOK).Body
	node.PostSaleAction(sale.ID, "resume")
	for _, buyer := range queue[:admittedCount] {
		require.Equal(t, api.QueueStateAdmitted, getQueueStatus(node, sale.ID, buyer).State)
	}

	var results [3][]loadgen.BuyerResult
	runBuyers := func(buyers []loadgen.Buyer, rate float64) []loadgen.BuyerResult {
		report, err := client.RunScenario(ctx, loadgen.Scenario{Sale: sale, Buyers: buyers, Rate: rate, RecordResponses: true})
		require.NoError(t, err)
		return report.Results
	}
	testenv.RunConcurrently(t,
		func() { results[1] = runBuyers(queue[admittedCount:], 0) },
		func() { results[2] = runBuyers(buyers[lotterySize:], 10) },
		func() {
			time.Sleep(time.Second)
			injectFault(sale.ID)
			testenv.WaitUntil(t, "the restock", func() bool {
				route := fmt.Sprintf("/admin/sales/%s/items/%s/stock", sale.ID, sale.Items[0].Sku)
				return node.Admin.Put(route, testenv.JSON{"total": waitingRoomStock}).Status == http.StatusOK
			})
			results[0] = runBuyers(queue[:admittedCount], 0)
		})

	checkWaitingRoomResults(t, slices.Concat(results[:]...))
	d.apiNodes[1].Restart() // so that the draw is read from the database again
	assert.JSONEq(t, string(drawBefore), string(d.apiNodes[1].Get(drawRoute).RequireStatus(http.StatusOK).Body))
	node.RequireCleanAudit(sale.ID)
}

// drawLottery joins buyers, starts the sale paused, and returns buyers in rank order.
func drawLottery(d *deployment, saleID string, buyers []loadgen.Buyer) []loadgen.Buyer {
	for i, buyer := range buyers {
		d.apiNodes[i%2].WithToken(buyer.Token).Post("/sales/"+saleID+"/queue", nil).RequireStatus(http.StatusOK)
	}
	node := d.apiNodes[0]
	node.PostSaleAction(saleID, "pause")
	node.Admin.Patch("/admin/sales/"+saleID, testenv.JSON{"startsAt": time.Now().Format(time.RFC3339)}).RequireStatus(http.StatusOK)
	node.WaitForSaleStatus(saleID, api.SaleStatusPaused)
	queue := make([]loadgen.Buyer, len(buyers))
	for _, buyer := range buyers {
		queue[getQueueStatus(node, saleID, buyer).Rank-1] = buyer
	}
	return queue
}

func getQueueStatus(node *testenv.Node, saleID string, buyer loadgen.Buyer) api.QueueStatus {
	return testenv.DecodeJSON[api.QueueStatus](node.WithToken(buyer.Token).Get("/sales/" + saleID + "/queue").RequireStatus(http.StatusOK))
}

// checkWaitingRoomResults checks results, which are those of the lottery in rank order and then those of the late buyers.
func checkWaitingRoomResults(t *testing.T, results []loadgen.BuyerResult) {
	buyerIDsByRank := map[int64]string{}
	for index, result := range results {
		expectedStatus := loadgen.StatusSoldOut
		if index < waitingRoomStock {
			expectedStatus = loadgen.StatusWon
		}
		assert.Equal(t, expectedStatus, result.Status, "buyer at index %d: %s", index, result.Error)
		var ranks []int64
		for _, response := range result.Responses {
			assert.NotEqual(t, "internal", response.Code)
			if response.Rank != 0 {
				ranks = append(ranks, response.Rank)
			}
		}
		require.Len(t, slices.Compact(ranks), 1, "ranks of the buyer at index %d", index)
		if index < lotterySize {
			assert.EqualValues(t, index+1, ranks[0])
		}
		buyerIDsByRank[ranks[0]] = result.BuyerID
	}
	assert.Len(t, buyerIDsByRank, len(results), "distinct ranks")
}

func TestNginx_CachesQueueProgress(t *testing.T) {
	d := startDeployment(t, testenv.NewServiceStores(t), nil)
	client := testenv.NewClient(t, testenv.StartNginx(t, testenv.NewCertificate(t), d.apiNodes...).URL)
	route := "/sales/" + d.apiNodes[0].CreateSale(1, testenv.JSON{"admission": "queue"}).ID + "/queue/progress"

	requestCount := 0
	for _, expected := range []string{"HIT", "EXPIRED"} {
		testenv.WaitUntil(t, "the cache status "+expected, func() bool {
			requestCount++
			response := client.Get(fmt.Sprint(route, "?ignored=", requestCount)).RequireStatus(http.StatusOK)
			return response.Header.Get("X-Cache-Status") == expected
		})
	}
}
