//go:build services

package purchase_test

import (
	"bytes"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

var resultDurationPattern = regexp.MustCompile(`seckill_request_duration_seconds_sum\{operation="getResult"\} (\S+)`)

func TestLongPoll_EndsWhenClientDisconnects(t *testing.T) {
	const waitSeconds = 60
	t.Parallel()
	// Without a worker the attempt stays queued, so only the disconnect or waitSeconds can end the long poll.
	node := testenv.StartNode(t, testenv.NewServiceStores(t), Settings{"SECKILL_ROLES": "api"})
	sale := node.CreateSale(1, nil)
	buyer := node.CreateBuyers(1)[0]
	decodeAccepted(buyer.Post(buyer.CreatePurchaseRoute(sale.ID), nil))
	conn, err := net.Dial("tcp", strings.TrimPrefix(node.URL, "http://"))
	require.NoError(t, err)
	defer conn.Close()
	const requestFormat = "GET /api/v1/sales/%s/result?wait=%d HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n\r\n"
	_, err = fmt.Fprintf(conn, requestFormat, sale.ID, waitSeconds, buyer.Token)
	require.NoError(t, err)
	testenv.WaitUntil(t, "the long poll to start", func() bool {
		stacks := node.Admin.WithoutBasePath().Get("/debug/pprof/goroutine?debug=1").RequireStatus(http.StatusOK).Body
		return bytes.Contains(stacks, []byte(".WaitForResult"))
	})

	require.NoError(t, conn.Close())

	testenv.WaitUntil(t, "the long poll to end", func() bool {
		return strings.Contains(getMetricsText(node), `seckill_request_duration_seconds_count{operation="getResult"} 1`+"\n")
	})
	durationSeconds, err := strconv.ParseFloat(resultDurationPattern.FindStringSubmatch(getMetricsText(node))[1], 64)
	require.NoError(t, err)
	assert.Less(t, durationSeconds, float64(waitSeconds), "the long poll ran until its timeout")
	assert.Equal(t, api.ResultStatusQueued, testenv.DecodeJSON[api.Result](buyer.Get("/sales/"+sale.ID+"/result")).Status)
}
