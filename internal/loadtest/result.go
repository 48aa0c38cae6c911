package loadtest

import (
	"fmt"

	"seckill/api"
	"seckill/internal/loadgen"
)

// Result is the result of a load test. OK is true if Discrepancies is empty.
type Result struct {
	OK     bool   `json:"ok"`
	SaleID string `json:"saleId"`
	Stock  int    `json:"stock"`
	*loadgen.Report
	// Audit is nil if the audit request failed.
	Audit         *api.Audit `json:"audit"`
	Discrepancies []string   `json:"faults"`
}

// recordError adds err to the discrepancies, unless it is nil.
func (r *Result) recordError(err error) {
	if err != nil {
		r.addDiscrepancy("%v", err)
	}
}

func (r *Result) addDiscrepancy(format string, args ...any) {
	r.Discrepancies = append(r.Discrepancies, fmt.Sprintf(format, args...))
}

// validateCounts compares the buyers' final statuses with the stock and with the server's audit.
func (r *Result) validateCounts() {
	for _, buyer := range r.Results {
		if buyer.Status == loadgen.StatusFailed {
			r.addDiscrepancy("%d buyers got an unexpected response, such as %s", r.StatusCounts[loadgen.StatusFailed], buyer.Error)
			break
		}
	}
	wonCount := r.StatusCounts[loadgen.StatusWon]
	soldOutCount := r.StatusCounts[loadgen.StatusSoldOut]
	allFinished := r.StatusCounts[loadgen.StatusUnfinished] == 0
	if wonCount > r.Stock {
		r.addDiscrepancy("%d buyers won %d units", wonCount, r.Stock)
	}
	if allFinished && soldOutCount > 0 && wonCount < r.Stock {
		r.addDiscrepancy("%d buyers got sold_out, but only %d of %d units were won", soldOutCount, wonCount, r.Stock)
	}
	if r.Audit == nil {
		return
	}
	if !r.Audit.Ok {
		r.addDiscrepancy("the audit failed: %q", r.Audit.Faults)
	}
	var orderedUnits, soldUnits int64
	for _, item := range r.Audit.Items {
		orderedUnits += item.Held + item.Sold
		soldUnits += item.Sold
	}
	if allFinished && orderedUnits != int64(wonCount) {
		r.addDiscrepancy("%d buyers won, but the database has %d units in orders", wonCount, orderedUnits)
	}
	if allFinished && r.PaidOrders > 0 && soldUnits != int64(r.PaidOrders) {
		r.addDiscrepancy("%d payments were accepted, but the database has %d units sold", r.PaidOrders, soldUnits)
	}
}
