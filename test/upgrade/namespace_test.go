//go:build upgrade

package upgrade

import (
	"regexp"
	"strings"
	"testing"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

var hashTagPattern = regexp.MustCompile(`\{[^}]*\}`)

// readHashTagsOfSales returns, for each of saleIDs, the set of hash tags in the names of its Redis keys.
func readHashTagsOfSales(t *testing.T, stores testenv.Stores, saleIDs []string) map[string]map[string]bool {
	t.Helper()
	options, err := redis.ParseURL(stores.Redis)
	require.NoError(t, err)
	client := redis.NewClient(options)
	defer func() { require.NoError(t, client.Close()) }()
	keys, err := client.Keys(t.Context(), "seckill:"+stores.ReadNamespace(t)+":{*").Result()
	require.NoError(t, err)

	hashTags := map[string]map[string]bool{}
	for _, saleID := range saleIDs {
		hashTags[saleID] = map[string]bool{}
		for _, key := range keys {
			if strings.Contains(key, saleID) {
				hashTags[saleID][hashTagPattern.FindString(key)] = true
			}
		}
		require.NotEmpty(t, hashTags[saleID], "Redis keys of sale %s", saleID)
	}
	return hashTags
}
