package loadtest_test

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

func TestLoadTestCommand_Journey(t *testing.T) {
	node := testenv.StartNode(t, testenv.NewStores(t), nil)

	t.Run("PaysForEveryOrder", func(t *testing.T) {
		result := requireCleanLoadTest(t, node, "--journey", "--buyers=60", "--stock=20", "--starts-in=0s")

		assert.Equal(t, map[loadgen.FinalStatus]int{loadgen.StatusWon: 20, loadgen.StatusSoldOut: 40}, result.StatusCounts)
		assert.Equal(t, 20, result.PaidOrders)
		assert.Positive(t, result.PaidPerSecond)
		assert.EqualValues(t, 20, result.Audit.Items[0].Sold)
		successCounts := map[loadgen.Step]int{}
		for _, step := range result.Steps {
			successCounts[step.Step] = step.Codes[loadgen.CodeOK]
		}
		assert.Subset(t, successCounts, map[loadgen.Step]int{loadgen.StepOrderRead: 20, loadgen.StepAddress: 20, loadgen.StepPayment: 20})
	})

	t.Run("PrintsPaidOrderRate", func(t *testing.T) {
		output, exitCode := runLoadTest(t, node, "--journey", "--buyers=3", "--starts-in=0s")

		require.Zero(t, exitCode, output)
		assert.Regexp(t, `Paid orders: +3, \d+ per second`, output)
	})

	t.Run("RejectsTokensCSV", func(t *testing.T) {
		output, exitCode := runLoadTest(t, node, "--journey", "--tokens-csv", t.TempDir()+"/tokens.csv")

		assert.NotZero(t, exitCode)
		assert.Contains(t, output, "--journey cannot be used with --tokens-csv")
	})
}

// createOverpaidOrder runs the journey of one buyer, and records a second payment so that the order matches owed=true.
func createOverpaidOrder(t *testing.T, node *testenv.Node, isLoadTest bool) api.Order {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	client := loadgen.NewClient(testenv.AdminKey, node.URL)
	defer client.Close()
	buyers, err := client.CreateBuyers(ctx, "customer-", 1)
	require.NoError(t, err)
	sale, err := client.CreateSale(ctx, loadgen.SaleSpec{Name: "Kettle", Stock: 1, IsLoadTest: isLoadTest})
	require.NoError(t, err)
	report, err := client.RunScenario(ctx, loadgen.Scenario{Sale: sale, Buyers: buyers, Journey: true})
	require.NoError(t, err)
	require.Equal(t, 1, report.PaidOrders)

	orderID := report.Results[0].OrderID
	response := node.Admin.Post("/admin/orders/"+orderID+"/payments", loadgen.NewPayment("second-"+orderID))
	return testenv.DecodeJSON[api.Order](response.RequireStatus(http.StatusOK))
}

func TestJourney_RehearsalPaymentsStayOutOfListsExportsAndEvents(t *testing.T) {
	node := testenv.StartNode(t, testenv.NewStores(t), nil)
	rehearsalOrder := createOverpaidOrder(t, node, true)
	// The ordinary order has the same buyer and status, which shows that each filter would match the rehearsal's.
	ordinaryOrder := createOverpaidOrder(t, node, false)
	getBody := func(route string) string { return string(node.Admin.Get(route).RequireStatus(http.StatusOK).Body) }

	for _, route := range []string{"/admin/orders", "/admin/orders/export"} {
		for _, filter := range []string{
			"", "status=paid", "owed=true", "owed=true&status=paid", "buyerId=" + ordinaryOrder.BuyerID,
			"status=paid&buyerId=" + ordinaryOrder.BuyerID, "owed=true&buyerId=" + ordinaryOrder.BuyerID,
		} {
			query := route + "?" + filter
			body := getBody(query)
			assert.Contains(t, body, ordinaryOrder.ID, query)
			assert.NotContains(t, body, rehearsalOrder.ID, query)
			assert.Contains(t, getBody(query+"&saleId="+ordinaryOrder.SaleID), ordinaryOrder.ID, query)
			assert.NotContains(t, getBody(query+"&saleId="+rehearsalOrder.SaleID), rehearsalOrder.ID, query)
		}
	}
	assert.NotContains(t, getBody("/admin/sales"), rehearsalOrder.SaleID)

	var events []byte
	testenv.WaitForSuccess(t, "the ordinary order's payment event", func() error {
		events = node.Admin.Get("/admin/events").RequireStatus(http.StatusOK).Body
		if !bytes.Contains(events, []byte(api.EventTypeOrderPaid)) {
			return errors.New("the feed has no order.paid event")
		}
		return nil
	})
	assert.Contains(t, string(events), ordinaryOrder.ID)
	assert.NotContains(t, string(events), rehearsalOrder.ID)
}
