//go:build services

package waitingroom_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

func TestQueue_KeepsOrderAndAdmissionsAfterRedisFlush(t *testing.T) {
	t.Parallel()
	stores := testenv.NewServiceStores(t)
	redis := testenv.StartRedis(t)
	stores.Redis = redis.URL

	deployment := testenv.StartDeployment(t, stores, nil)
	verifyQueueSurvivesCacheLoss(t, deployment, func(*waitingRoomFixture) {
		require.NoError(t, redis.Client.FlushAll(t.Context()).Err())
	})
}

func TestQueue_IsRebuiltAfterEvictionOfOneKey(t *testing.T) {
	t.Parallel()
	stores := testenv.NewServiceStores(t)
	redis := testenv.StartRedis(t)
	stores.Redis = redis.URL
	deployment := testenv.StartDeployment(t, stores, nil)

	for _, suffix := range []string{"sale", "line", "claim_ends", "places", "turns"} {
		t.Run(suffix, func(t *testing.T) {
			verifyQueueSurvivesCacheLoss(t, deployment, func(f *waitingRoomFixture) {
				keys := redis.Client.Keys(t.Context(), "*:"+f.sale.ID+":"+suffix).Val()
				require.Len(t, keys, 1)
				require.NoError(t, redis.Client.Del(t.Context(), keys...).Err())
			})
		})
	}
}
