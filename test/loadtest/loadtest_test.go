package loadtest_test

import (
	"encoding/csv"
	"encoding/json/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/loadtest"
	"seckill/internal/testenv"
)

func runLoadTest(t *testing.T, node *testenv.Node, flags ...string) (string, int) {
	t.Helper()
	return testenv.RunCommand(t, testenv.Stores{}, nil, append([]string{"rehearse", "--url", node.URL}, flags...)...)
}

func requireCleanLoadTest(t *testing.T, node *testenv.Node, flags ...string) loadtest.Result {
	t.Helper()
	output, exitCode := runLoadTest(t, node, append(flags, "--json", "--timeout=100s")...)
	require.Zero(t, exitCode, output)
	var result loadtest.Result
	require.NoError(t, json.Unmarshal([]byte(output), &result), output)
	require.True(t, result.OK)
	return result
}

func TestLoadTestCommand(t *testing.T) {
	node := testenv.StartNode(t, testenv.NewStores(t), nil)

	t.Run("SellsExactStockAndStaysHidden", func(t *testing.T) {
		result := requireCleanLoadTest(t, node, "--buyers=200", "--stock=20", "--starts-in=0s")

		assert.Equal(t, map[loadgen.FinalStatus]int{loadgen.StatusWon: 20, loadgen.StatusSoldOut: 180}, result.StatusCounts)
		assert.EqualValues(t, 20, result.Audit.Items[0].Held)
		admin := node.Admin.WithT(t)
		sale := testenv.DecodeJSON[api.ManagedSale](admin.Get("/admin/sales/" + result.SaleID).RequireStatus(200))
		assert.True(t, sale.Rehearsal)
		assert.True(t, sale.Withdrawn)
		assert.Empty(t, testenv.DecodeJSON[api.OrderList](admin.Get("/admin/orders").RequireStatus(200)).Items)
		assert.Empty(t, testenv.DecodeJSON[api.EventList](admin.Get("/admin/events").RequireStatus(200)).Items)
		assert.Empty(t, testenv.DecodeJSON[api.GoodsList](admin.Get("/admin/goods").RequireStatus(200)).Items)
	})

	t.Run("SellsOutWhenHalfOfQueueAbandons", func(t *testing.T) {
		result := requireCleanLoadTest(t, node, "--buyers=40", "--stock=5", "--admission=queue", "--turn-seconds=2", "--walk-away=0.5")

		assert.Equal(t, 5, result.StatusCounts[loadgen.StatusWon])
		assert.Equal(t, 20, result.StatusCounts[loadgen.StatusAbandoned])
	})

	t.Run("FailsOnTimeout", func(t *testing.T) {
		output, exitCode := runLoadTest(t, node, "--buyers=3", "--starts-in=1h", "--timeout=2s")

		assert.NotZero(t, exitCode)
		assert.Contains(t, output, "3 buyers have no final result")
	})

	t.Run("WritesUsableTokens", func(t *testing.T) {
		tokensPath := filepath.Join(t.TempDir(), "tokens.csv")
		output, exitCode := runLoadTest(t, node, "--buyers=1001", "--starts-in=0s", "--tokens-csv", tokensPath)
		require.Zero(t, exitCode, output)

		content, err := os.ReadFile(tokensPath)
		require.NoError(t, err)
		rows, err := csv.NewReader(strings.NewReader(string(content))).ReadAll()
		require.NoError(t, err)
		require.Len(t, rows, 1002)
		assert.Equal(t, []string{"saleId", "buyerId", "accessToken"}, rows[0])
		lastRow := rows[1001]
		assert.Equal(t, api.ResultStatusWon, node.WithT(t).WithToken(lastRow[2]).BuyAndWait(lastRow[0], nil).Status)
		assert.Empty(t, testenv.DecodeJSON[api.SaleList](node.WithT(t).Get("/sales").RequireStatus(200)).Items)
	})

	t.Run("NamesInvalidFlag", func(t *testing.T) {
		for flag, expected := range map[string]string{
			"--admin-key=wrong": "unauthorized",
			"--buyers=0":        "--buyers",
			"--walk-away=0.5":   "--admission queue",
			"--url=nowhere":     "--url",
		} {
			output, exitCode := runLoadTest(t, node, flag)
			assert.NotZero(t, exitCode, flag)
			assert.Contains(t, output, expected)
		}
	})

	t.Run("RequiresURL", func(t *testing.T) {
		output, exitCode := testenv.RunCommand(t, testenv.Stores{}, nil, "rehearse")

		assert.NotZero(t, exitCode)
		assert.Contains(t, output, "--url")
	})
}
