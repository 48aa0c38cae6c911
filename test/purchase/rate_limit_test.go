package purchase_test

import (
	"context"
	"io"
	"net/http"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestRateLimit(t *testing.T) {
	t.Parallel()
	// One-hour windows keep the counters from resetting during the test.
	deployment := testenv.StartDeployment(t, testenv.NewStores(t), Settings{
		"SECKILL_ACCESS_LIMITS": "createPath=4/1h, getResult=2/1h, getTime=1/1h, purchase=off",
	})

	t.Run("shared limit counts each buyer across nodes", func(t *testing.T) {
		nodeA, nodeB := deployment.GetNodes(t)
		sale := nodeA.CreateSale(1, nil)
		buyers := nodeA.CreateBuyers(2)
		for _, node := range []*testenv.Node{nodeA, nodeB, nodeA, nodeB} {
			node.WithToken(buyers[0].Token).CreatePurchaseRoute(sale.ID)
		}

		limited := buyers[0].Post("/sales/"+sale.ID+"/path", nil)

		limited.RequireProblem(api.ProblemCodeRateLimited)
		assert.NotEmpty(t, limited.Header.Get("Retry-After"))
		buyers[1].CreatePurchaseRoute(sale.ID)
	})

	t.Run("sold-out response precedes the limit and is not counted", func(t *testing.T) {
		node, _ := deployment.GetNodes(t)
		sale := node.CreateSale(0, nil)
		buyer := node.CreateBuyers(1)[0]
		for range 10 {
			buyer.Post("/sales/"+sale.ID+"/path", nil).RequireProblem(api.ProblemCodeSoldOut)
		}
		node.SetStock(sale.ID, 1)
		buyer.CreatePurchaseRoute(sale.ID)
	})

	t.Run("node limit counts on each node separately", func(t *testing.T) {
		nodeA, nodeB := deployment.GetNodes(t)
		route := "/sales/" + nodeA.CreateSale(1, nil).ID + "/result"
		token := nodeA.CreateBuyers(1)[0].Token
		for _, node := range map[string]*testenv.Node{nodeA.URL: nodeA, nodeB.URL: nodeB} {
			node.WithToken(token).Get(route).RequireStatus(http.StatusOK)
			node.WithToken(token).Get(route).RequireStatus(http.StatusOK)
			node.WithToken(token).Get(route).RequireProblem(api.ProblemCodeRateLimited)
		}
	})

	t.Run("limit can be disabled", func(t *testing.T) {
		node, _ := deployment.GetNodes(t)
		route := "/sales/" + node.CreateSale(1, nil).ID + "/seckill/invalid-token"
		buyer := node.CreateBuyers(1)[0]
		var requests []func()
		for range 80 {
			requests = append(requests, func() { buyer.Post(route, nil).RequireProblem(api.ProblemCodePathInvalid) })
		}
		testenv.RunConcurrently(t, requests...)
	})

	t.Run("X-Forwarded-For is ignored by default", func(t *testing.T) {
		node, _ := deployment.GetNodes(t)
		assert.Equal(t, []int{http.StatusOK, http.StatusTooManyRequests}, getTimeStatuses(node, "192.0.2.1", "192.0.2.2"))
	})
}

// getTimeStatuses requests /time once for each X-Forwarded-For value, and returns the HTTP statuses.
func getTimeStatuses(node *testenv.Node, forwardedFor ...string) (statuses []int) {
	for _, addresses := range forwardedFor {
		response := node.WithoutBasePath().WithHeader("X-Forwarded-For", addresses).Get("/api/v1/time")
		statuses = append(statuses, response.Status)
	}
	return statuses
}

func TestRateLimit_CountsEachClientBehindTrustedProxy(t *testing.T) {
	t.Parallel()
	node := startEmbeddedNode(t, Settings{"SECKILL_ACCESS_LIMITS": "getTime=1/1h", "SECKILL_TRUSTED_PROXIES": "127.0.0.0/8"})
	const (
		allowed = http.StatusOK
		limited = http.StatusTooManyRequests
	)

	assert.Equal(t, []int{allowed, allowed, limited}, getTimeStatuses(node, "192.0.2.1", "192.0.2.2", "192.0.2.3, 192.0.2.1"))
	assert.Equal(t, []int{allowed, limited, allowed}, getTimeStatuses(node, "2001:db8::1", "2001:db8::2", "2001:db8:1::1"))
}

// startIncompletePurchase posts to purchaseRoute and leaves the request body incomplete, so that the request stays in
// flight. completeRequest sends the rest of the body and returns the response.
func startIncompletePurchase(buyer testenv.Client, purchaseRoute string) (completeRequest func() testenv.Response) {
	body, bodyWriter := io.Pipe()
	responses := make(chan testenv.Response, 1)
	buyer.HTTP = &http.Client{Transport: &http.Transport{DisableKeepAlives: true, ExpectContinueTimeout: testenv.DefaultTimeout}}
	go func() {
		defer close(responses)
		responses <- buyer.WithHeader("Expect", "100-continue").Post(purchaseRoute, body)
	}()
	// With "Expect: 100-continue", this write blocks until the handler starts to read the body.
	_, _ = io.WriteString(bodyWriter, "{")
	return func() testenv.Response {
		_, _ = io.WriteString(bodyWriter, "}")
		_ = bodyWriter.Close()
		return <-responses
	}
}

func TestLoadShedding_RejectsBuyersButServesStaffAndProbes(t *testing.T) {
	t.Parallel()
	node := startEmbeddedNode(t, Settings{"SECKILL_MAX_IN_FLIGHT": "1"})
	sale := node.CreateSale(1, nil)
	account := JSON{"mobile": "13800000009", "password": "a long password"}
	session := testenv.DecodeJSON[api.Session](node.Post("/auth/register", account).RequireStatus(http.StatusCreated))
	passwordRoute := "/admin/users/" + session.User.ID + "/password"
	// Password resets are slow and exempt from shedding, so concurrent ones keep the only slot occupied.
	ctx, stopResets := context.WithCancel(t.Context())
	defer stopResets()
	var resets sync.WaitGroup
	t.Cleanup(resets.Wait)
	for range 3 {
		resets.Go(func() {
			for ctx.Err() == nil {
				response, err := node.Admin.TryRequest(http.MethodPut, passwordRoute, JSON{"password": "another password"})
				assert.NoError(t, err)
				assert.Less(t, response.Status, http.StatusMultipleChoices, "%s", response)
			}
		})
	}

	var shedResponse testenv.Response
	testenv.WaitUntil(t, "load shedding to start", func() bool {
		shedResponse = node.Get("/time")
		return shedResponse.Status != http.StatusOK
	})

	shedResponse.RequireProblem(api.ProblemCodeUnavailable)
	assert.NotEmpty(t, shedResponse.Header.Get("Retry-After"))
	node.RequireCleanAudit(sale.ID)
	assert.NoError(t, node.CheckReady())
	stopResets()
	testenv.WaitUntil(t, "load shedding to stop", func() bool { return node.Get("/time").Status == http.StatusOK })
}

func TestLoadShedding_IgnoresRequestWhoseBodyIsIncomplete(t *testing.T) {
	t.Parallel()
	node := startEmbeddedNode(t, Settings{"SECKILL_MAX_IN_FLIGHT": "1"})
	sale := node.CreateSale(1, nil)
	buyer := node.CreateBuyers(1)[0]
	completeRequest := startIncompletePurchase(buyer, buyer.CreatePurchaseRoute(sale.ID))

	node.Get("/time").RequireStatus(http.StatusOK)

	decodeAccepted(completeRequest())
}
