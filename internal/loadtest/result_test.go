package loadtest

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/loadgen"
)

func TestValidateCounts(t *testing.T) {
	const won = loadgen.StatusWon
	const soldOut = loadgen.StatusSoldOut
	for name, test := range map[string]struct {
		statuses    []loadgen.FinalStatus
		held        int64
		paidCount   int
		auditFaults []string
		expected    string
	}{
		"ExactSellOut":         {statuses: []loadgen.FinalStatus{won, won, soldOut}, held: 2},
		"FewerBuyersThanStock": {statuses: []loadgen.FinalStatus{won}, held: 1},
		"Oversell":             {statuses: []loadgen.FinalStatus{won, won, won}, held: 3, expected: "3 buyers won 2 units"},
		"Undersell":            {statuses: []loadgen.FinalStatus{won, soldOut}, held: 1, expected: "only 1 of 2 units"},
		"WinWithoutOrder":      {statuses: []loadgen.FinalStatus{won, won}, held: 1, expected: "the database has 1 units"},
		"PaymentWithoutSale":   {statuses: []loadgen.FinalStatus{won}, held: 1, paidCount: 1, expected: "0 units sold"},
		"UnexpectedResponse":   {statuses: []loadgen.FinalStatus{loadgen.StatusFailed}, expected: "unexpected response"},
		"FailedAudit":          {auditFaults: []string{"Redis is ahead"}, expected: "Redis is ahead"},
	} {
		t.Run(name, func(t *testing.T) {
			result := Result{
				Stock:  2,
				Report: &loadgen.Report{PaidOrders: test.paidCount, StatusCounts: map[loadgen.FinalStatus]int{}},
				Audit:  &api.Audit{Ok: test.auditFaults == nil, Faults: test.auditFaults, Items: []api.ItemStock{{Held: test.held}}},
			}
			for _, status := range test.statuses {
				result.StatusCounts[status]++
				result.Results = append(result.Results, loadgen.BuyerResult{Status: status})
			}

			result.validateCounts()

			if test.expected == "" {
				assert.Empty(t, result.Discrepancies)
			} else if assert.Len(t, result.Discrepancies, 1) {
				assert.Contains(t, result.Discrepancies[0], test.expected)
			}
		})
	}
}
