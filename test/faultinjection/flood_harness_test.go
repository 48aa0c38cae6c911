//go:build faultinjection

package faultinjection

import (
	"context"
	"net"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

const (
	// floodHostNumber is the last octet of the flood's source address, 127.0.0.2. Buyers use the addresses after it.
	floodHostNumber = 2
	// floodBuyerCount buyers purchase during a flood, one per floodPurchaseInterval.
	floodBuyerCount       = 21
	floodPurchaseInterval = 150 * time.Millisecond
	maxMedianPurchaseTime = time.Second
)

// A floodRun is a node on default settings with an open sale, which one address floods while others buy.
type floodRun struct {
	t      *testing.T
	node   *testenv.Node
	sale   api.ManagedSale
	buyers []testenv.Client
	// flooder is an unauthenticated client on the flood's source address. It does not validate responses, so its paths
	// include /api/v1.
	flooder testenv.Client
	// baselineResidentBytes is the node's resident memory at the first call of startFlood.
	baselineResidentBytes uint64
}

// newFloodRun starts a node on stores, and creates the sale and its buyers.
func newFloodRun(t *testing.T, stores testenv.Stores) *floodRun {
	node := testenv.StartNode(t, stores, nil)
	run := &floodRun{t: t, node: node, sale: node.CreateSale(floodBuyerCount, nil)}
	run.flooder = newLoopbackClient(t, floodHostNumber, node.URL).WithoutBasePath()
	for i, buyer := range node.CreateBuyers(floodBuyerCount) {
		run.buyers = append(run.buyers, newLoopbackClient(t, byte(floodHostNumber+1+i), node.URL).WithToken(buyer.Token))
	}
	return run
}

// newLoopbackDialer returns a dialer whose source address is 127.0.0.hostNumber.
func newLoopbackDialer(hostNumber byte) *net.Dialer {
	return &net.Dialer{LocalAddr: &net.TCPAddr{IP: net.IPv4(127, 0, 0, hostNumber)}}
}

// newLoopbackClient returns a client of url whose source address is 127.0.0.hostNumber.
func newLoopbackClient(t *testing.T, hostNumber byte, url string) testenv.Client {
	client := testenv.NewClient(t, url)
	client.HTTP.Transport.(*http.Transport).DialContext = newLoopbackDialer(hostNumber).DialContext
	return client
}

// startFlood calls sendRequest in a loop on each of workerCount goroutines, until the test ends and ctx is cancelled.
// sendRequest sets the rate by how long it takes. It must not call require, which is valid only on the test's goroutine.
func (r *floodRun) startFlood(workerCount int, sendRequest func(ctx context.Context)) {
	if r.baselineResidentBytes == 0 {
		r.baselineResidentBytes = r.readProcessStatus().VmRSS
	}
	ctx := r.t.Context()
	var workers sync.WaitGroup
	r.t.Cleanup(workers.Wait)
	for range workerCount {
		workers.Go(func() {
			for ctx.Err() == nil {
				sendRequest(ctx)
			}
		})
	}
}

// requireSaleKeepsSelling has every buyer read the sale and purchase, and fails the test unless all of them win with a
// median time under maxMedianPurchaseTime. It can be called once per run.
func (r *floodRun) requireSaleKeepsSelling() {
	r.t.Helper()
	var durations []time.Duration
	for _, buyer := range r.buyers {
		time.Sleep(floodPurchaseInterval)
		startedAt := time.Now()
		buyer.Get("/sales/" + r.sale.ID).RequireStatus(http.StatusOK)
		require.Equal(r.t, api.ResultStatusWon, buyer.BuyAndWait(r.sale.ID, nil).Status)
		durations = append(durations, time.Since(startedAt))
	}
	slices.Sort(durations)
	median := durations[len(durations)/2]
	r.t.Logf("RESULT median purchase %v, slowest %v", median, slices.Max(durations))
	require.Less(r.t, median, maxMedianPurchaseTime, "median purchase time")
	r.node.RequireCleanAudit(r.sale.ID)
}

// requireMemoryGrowthBelow fails the test unless the node's peak resident memory is within maxBytes of the baseline.
func (r *floodRun) requireMemoryGrowthBelow(maxBytes uint64) {
	r.t.Helper()
	growthBytes := max(r.readProcessStatus().VmHWM, r.baselineResidentBytes) - r.baselineResidentBytes
	r.t.Logf("RESULT resident memory grew by %d MB from %d MB", growthBytes/1e6, r.baselineResidentBytes/1e6)
	require.Less(r.t, growthBytes, maxBytes, "growth of resident memory in bytes")
}

func (r *floodRun) readProcessStatus() procfs.ProcStatus {
	process, err := procfs.NewProc(r.node.PID())
	require.NoError(r.t, err)
	status, err := process.NewStatus()
	require.NoError(r.t, err)
	return status
}
