//go:build services

package stores

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/repo/redisstore"
	"seckill/internal/testenv"
)

var baseSettings = testenv.Settings{"SECKILL_CAPTCHA_POOL": "0"}

func newStoresWithRedis(t *testing.T, redisURL string) testenv.Stores {
	stores := testenv.NewServiceStores(t)
	stores.Redis = redisURL
	return stores
}

// requireStartupFailure returns the log of a node that must exit during its start.
func requireStartupFailure(t *testing.T, stores testenv.Stores, settings testenv.Settings) string {
	node := testenv.NewNode(t, testenv.BuildBinary(t), stores, baseSettings.With(settings), "serve")
	node.Launch()
	testenv.WaitUntil(t, "the node to exit or be ready", func() bool { return !node.IsRunning() || node.CheckReady() == nil })
	require.False(t, node.IsRunning(), "the node has started")
	require.NotZero(t, node.Wait())
	return node.ReadLog()
}

// buyConcurrently buys in several sales at once, so that requests of different shards are batched together.
func buyConcurrently(t *testing.T, node *testenv.Node) {
	const saleCount, buyerCount = 8, 8
	var purchases []func()
	var saleIDs []string
	for range saleCount {
		saleID := node.CreateSale(buyerCount, nil).ID
		saleIDs = append(saleIDs, saleID)
		for _, buyer := range node.CreateBuyers(buyerCount) {
			purchases = append(purchases, func() { assert.Equal(t, api.ResultStatusWon, buyer.BuyAndWait(saleID, nil).Status) })
		}
	}
	testenv.RunConcurrently(t, purchases...)
	for _, saleID := range saleIDs {
		node.RequireCleanAudit(saleID)
	}
}

func TestRedis_StandaloneURLThatEnforcesSlots(t *testing.T) {
	t.Parallel()
	server := testenv.StartSingleMasterRedisCluster(t)
	buyConcurrently(t, testenv.StartNode(t, newStoresWithRedis(t, server.URL), baseSettings))
}

func TestRedis_Cluster(t *testing.T) {
	t.Parallel()
	cluster := testenv.StartRedisCluster(t)

	t.Run("standalone URL is rejected", func(t *testing.T) {
		log := requireStartupFailure(t, newStoresWithRedis(t, cluster.Masters[0].URL), nil)
		assert.Contains(t, log, "SECKILL_REDIS_URL")
		assert.Contains(t, log, "the scheme must be redis+cluster")
	})

	t.Run("captcha answers are found on any master", func(t *testing.T) {
		node := testenv.StartNode(t, newStoresWithRedis(t, cluster.URL), baseSettings)
		reader, err := redisstore.OpenCaptchaAnswerReader(t.Context(), cluster.URL, nil)
		require.NoError(t, err)
		defer reader.Close()
		buyer := node.CreateBuyers(1)[0]
		buyerID := testenv.DecodeJSON[api.User](buyer.Get("/me")).ID
		for range 4 {
			saleID := node.CreateSale(1, testenv.JSON{"captcha": true}).ID
			buyer.Post("/sales/"+saleID+"/captcha", nil).RequireStatus(http.StatusOK)
			answer, err := reader.ReadAnswer(t.Context(), saleID, buyerID)
			require.NoError(t, err)
			assert.NotEmpty(t, answer)
		}
	})

	for i, master := range cluster.Masters {
		t.Run(fmt.Sprintf("eviction on master %d is rejected", i), func(t *testing.T) {
			enableEviction(t, master)
			log := requireStartupFailure(t, newStoresWithRedis(t, cluster.URL), nil)
			assert.Contains(t, log, master.Addr()+": maxmemory-policy is allkeys-lru")
		})
	}
}

// enableEviction makes server evict keys until the test ends.
func enableEviction(t *testing.T, server *testenv.Redis) {
	setPolicy := func(policy string) {
		require.NoError(t, server.Client.Do(context.Background(), "CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", policy).Err())
	}
	setPolicy("allkeys-lru")
	t.Cleanup(func() { setPolicy("noeviction") })
}

func TestRedis_EvictionPolicyWithRestrictedUser(t *testing.T) {
	t.Parallel()
	server := testenv.StartRedis(t)
	createUser := func(name string, deniedCommands ...string) testenv.Stores {
		rules := append([]string{"on", ">password", "~seckill:*", "+@all"}, deniedCommands...)
		require.NoError(t, server.Client.ACLSetUser(t.Context(), name, rules...).Err())
		return newStoresWithRedis(t, "redis://"+name+":password@"+server.Addr())
	}
	withoutInfo := createUser("without-info", "-info")
	withoutBoth := createUser("without-both", "-info", "-config")
	statedPolicy := testenv.Settings{"SECKILL_REDIS_EVICTION_POLICY": "noeviction"}

	t.Run("CONFIG GET shows noeviction", func(t *testing.T) {
		assert.NoError(t, testenv.StartNode(t, withoutInfo, baseSettings).CheckReady())
	})
	t.Run("CONFIG GET overrides the stated policy", func(t *testing.T) {
		enableEviction(t, server)
		assert.Contains(t, requireStartupFailure(t, withoutInfo, statedPolicy), "maxmemory-policy is allkeys-lru")
	})
	t.Run("unknown policy is rejected", func(t *testing.T) {
		assert.Contains(t, requireStartupFailure(t, withoutBoth, nil), "set SECKILL_REDIS_EVICTION_POLICY=noeviction")
	})
	t.Run("stated policy is accepted", func(t *testing.T) {
		buyConcurrently(t, testenv.StartNode(t, withoutBoth, baseSettings.With(statedPolicy)))
	})
}

func TestRedis_TLSWithAnnouncedIPAddress(t *testing.T) {
	t.Parallel()
	for topology, startRedis := range map[string]func(testenv.T, testenv.Certificate) string{
		"Cluster": testenv.StartSecureRedisCluster, "Sentinel": testenv.StartSecureRedisSentinel,
	} {
		for host, isAccepted := range map[string]bool{"localhost": true, "127.0.0.1": true, "other.invalid": false} {
			t.Run(topology+" with a certificate for "+host, func(t *testing.T) {
				t.Parallel()
				certificate := testenv.NewHostCertificate(t, host)
				redisURL := startRedis(t, certificate)
				if host == "127.0.0.1" {
					redisURL = strings.Replace(redisURL, "localhost", host, 1)
				}
				stores := newStoresWithRedis(t, redisURL)
				settings := baseSettings.With(testenv.Settings{"SECKILL_TLS_CA_FILE": certificate.CAFile})
				if !isAccepted {
					assert.Contains(t, requireStartupFailure(t, stores, settings), "certificate is valid for other.invalid")
					return
				}
				node := testenv.StartNode(t, stores, settings)
				assert.Equal(t, api.ResultStatusWon, node.CreateBuyers(1)[0].BuyAndWait(node.CreateSale(1, nil).ID, nil).Status)
			})
		}
	}
}

func TestNamespace_DeterminesHashTags(t *testing.T) {
	t.Parallel()
	const firstReleaseNamespace = "abcde23456"
	server := testenv.StartRedis(t)
	stores := newStoresWithRedis(t, server.URL)
	stores.OpenDatabase(t)
	_, err := testenv.OpenSQL(t, stores.MySQL).Exec("INSERT INTO meta VALUES ('namespace', ?)", firstReleaseNamespace)
	require.NoError(t, err)
	requireSaleKey := func(tagPattern string) {
		node := testenv.StartNode(t, stores, baseSettings)
		saleID := node.CreateSale(1, nil).ID
		node.CreateBuyers(1)[0].BuyAndWait(saleID, nil)
		require.Zero(t, node.Stop())
		keys := server.Client.Keys(t.Context(), "*:"+saleID+":sale").Val()
		require.Len(t, keys, 1)
		assert.Regexp(t, "^seckill:"+stores.ReadNamespace(t)+":"+tagPattern+":", keys[0])
	}

	requireSaleKey(`\{\d+\}`)
	assert.Equal(t, firstReleaseNamespace, stores.ReadNamespace(t))

	output, exitCode := testenv.RunCommand(t, stores, nil, "restored")
	require.Zero(t, exitCode, output)
	requireSaleKey(`\{\d+-\d+\}`)
}
