//go:build faultinjection

package faultinjection

import (
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"seckill/internal/testenv"
)

// buildArrayBody returns an object of at most maxBytes, whose property name is an array of copies of element.
func buildArrayBody(name, element string, maxBytes int) string {
	prefix := `{"` + name + `":[` + element
	const suffix = "]}"
	return prefix + strings.Repeat(","+element, (maxBytes-len(prefix)-len(suffix))/(len(element)+1)) + suffix
}

func TestFlood_LargeBodiesKeepMemoryBounded(t *testing.T) {
	const (
		clientCount     = 200
		maxMemoryGrowth = 100e6
		refreshPath     = "/api/v1/auth/refresh"
		goodsPath       = "/api/v1/admin/goods"
	)
	nestedArrays := strings.Repeat("[", 8000) + strings.Repeat("]", 8000)
	for _, test := range []struct{ name, path, token, body string }{
		{"anonymous over the limit", refreshPath, "", buildArrayBody("refreshToken", `{"":0}`, 1<<20)},
		{"anonymous within the limit", refreshPath, "", buildArrayBody("refreshToken", `{"":0}`, 16<<10)},
		{"anonymous and nested", refreshPath, "", buildArrayBody("refreshToken", nestedArrays, 16<<10)},
		{"staff with the largest limit", goodsPath, testenv.AdminKey, buildArrayBody("skus", `{"":0}`, 1<<20)},
	} {
		t.Run(test.name, func(t *testing.T) {
			run := newFloodRun(t, testenv.NewEmbeddedStores(t))
			flooder := run.flooder.WithToken(test.token)
			var requestCount atomic.Int64

			run.startFlood(clientCount, func(context.Context) {
				// The node may close the connection while an oversized body is being written.
				_, _ = flooder.TryRequest(http.MethodPost, test.path, test.body)
				requestCount.Add(1)
			})

			waitForCount(t, "flood requests", clientCount, requestCount.Load)
			run.requireSaleKeepsSelling()
			run.requireMemoryGrowthBelow(maxMemoryGrowth)
		})
	}
}

func TestFlood_IncompleteRequestsHoldNoCapacity(t *testing.T) {
	const connectionCount = 10_100 // above the default of SECKILL_MAX_IN_FLIGHT
	const requestSuffix = "Host: shop\r\nContent-Length: 100\r\n\r\n{"
	for name, requestLines := range map[string][]string{
		"operation with a body":    {"POST /api/v1/admin/goods"},
		"operation without a body": {"GET /api/v1/sales?limit=100"},
		// The proportions are those of the rate limits, which together allow more than connectionCount requests.
		"anonymous operations": slices.Concat(
			slices.Repeat([]string{"POST /api/v1/auth/refresh"}, 6),
			slices.Repeat([]string{"POST /api/v1/auth/login"}, 3),
			slices.Repeat([]string{"POST /api/v1/auth/register"}, 2),
		),
	} {
		t.Run(name, func(t *testing.T) {
			run := newFloodRun(t, testenv.NewEmbeddedStores(t))
			for range 10 {
				run.node.CreateSale(1, nil) // the list of sales then exceeds the response buffer of net/http
			}
			var dialCount, openCount atomic.Int64

			run.startFlood(connectionCount, func(ctx context.Context) {
				requestLine := requestLines[int(dialCount.Add(1))%len(requestLines)]
				request := requestLine + " HTTP/1.1\r\nAuthorization: Bearer " + testenv.AdminKey + "\r\n" + requestSuffix
				holdConnection(ctx, run.node, request, &openCount)
			})

			waitForCount(t, "open connections", connectionCount, openCount.Load)
			run.requireSaleKeepsSelling()
		})
	}
}

// holdConnection sends request from the flood's address, and counts itself in openCount until the node closes the
// connection or ctx is done.
func holdConnection(ctx context.Context, node *testenv.Node, request string, openCount *atomic.Int64) {
	conn, err := newLoopbackDialer(floodHostNumber).DialContext(ctx, "tcp", strings.TrimPrefix(node.URL, "http://"))
	if err != nil {
		return
	}
	defer conn.Close()
	_ = conn.(*net.TCPConn).SetLinger(0) // ports in TIME_WAIT would slow down the next flood's connections
	stopWatchingContext := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stopWatchingContext()
	if _, err := io.WriteString(conn, request); err != nil {
		return
	}
	openCount.Add(1)
	defer openCount.Add(-1)
	_, _ = io.Copy(io.Discard, conn)
}
