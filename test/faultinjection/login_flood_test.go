//go:build faultinjection

package faultinjection

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

const (
	// The flood sends up to 500 requests per second, which stays within the routes' per-address rate limits for 4 seconds.
	loginFloodWorkerCount = 500
	loginFloodInterval    = time.Second

	ownerMobile     = "13800000003"
	ownerPassword   = "correct horse battery"
	ownerLoginCount = 10
	// ownerHostNumber is the first of the owner's source addresses, which no buyer uses.
	ownerHostNumber    = 100
	maxMedianLoginTime = time.Second
)

func TestFlood_PasswordHashingIsShared(t *testing.T) {
	for _, route := range []string{"login", "register"} {
		t.Run(route, func(t *testing.T) {
			var mobileCount atomic.Int64
			runLoginFlood(t, "/auth/"+route, func() string { return fmt.Sprintf("139%08d", mobileCount.Add(1)) })
		})
	}
}

func TestFlood_WrongPasswordsDoNotLockOutOwner(t *testing.T) {
	runLoginFlood(t, "/auth/login", func() string { return ownerMobile })
}

// runLoginFlood floods path with the numbers from getMobile and a password that is not the owner's. The flood must be
// rate-limited while the owner logs in and the sale keeps selling.
func runLoginFlood(t *testing.T, path string, getMobile func() string) {
	run := newFloodRun(t, testenv.NewEmbeddedStores(t))
	ownerCredentials := testenv.JSON{"mobile": ownerMobile, "password": ownerPassword}
	run.node.Post("/auth/register", ownerCredentials).RequireStatus(http.StatusCreated)

	var limitedCount atomic.Int64
	run.startFlood(loginFloodWorkerCount, func(context.Context) {
		credentials := testenv.JSON{"mobile": getMobile(), "password": "wrong password"}
		response, err := run.flooder.TryRequest(http.MethodPost, "/api/v1"+path, credentials)
		if err == nil && response.Status == http.StatusTooManyRequests {
			limitedCount.Add(1)
		}
		time.Sleep(loginFloodInterval)
	})
	time.Sleep(loginFloodInterval)

	// Each login comes from an address that the account does not know yet.
	var durations []time.Duration
	for i := range byte(ownerLoginCount) {
		startedAt := time.Now()
		newLoopbackClient(t, ownerHostNumber+i, run.node.URL).Post("/auth/login", ownerCredentials).RequireStatus(http.StatusOK)
		durations = append(durations, time.Since(startedAt))
	}
	slices.Sort(durations)
	median := durations[len(durations)/2]
	t.Logf("RESULT median login %v, slowest %v; %d flood requests got 429", median, slices.Max(durations), limitedCount.Load())
	require.Less(t, median, maxMedianLoginTime, "median login time")
	require.Positive(t, limitedCount.Load(), "flood requests that got 429")
	run.requireSaleKeepsSelling()
}
