package loadtest

import (
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
)

// String formats the result for a terminal.
func (r *Result) String() string {
	lines := []string{
		fmt.Sprintf("Sale %s: %d buyers for %d units", r.SaleID, r.Buyers, r.Stock),
		"",
		"step\trequests\tper second\tp50 ms\tp99 ms\tresponses",
	}
	for _, step := range r.Steps {
		lines = append(lines, fmt.Sprintf("%s\t%d\t%.0f\t%.1f\t%.1f\t%s",
			step.Step, step.Requests, step.PerSecond, step.P50Ms, step.P99Ms, formatCounts(step.Codes)))
	}
	lines = append(lines, "", "Buyers:\t"+formatCounts(r.StatusCounts))
	if r.PaidOrders > 0 {
		// In a journey the latency of the purchase step includes the result.
		lines = append(lines, fmt.Sprintf("Paid orders:\t%d, %.0f per second", r.PaidOrders, r.PaidPerSecond))
	} else {
		lines = append(lines, fmt.Sprintf("202 to won:\tp50 %.1f ms, p99 %.1f ms", r.AcceptedToWon.P50Ms, r.AcceptedToWon.P99Ms))
	}
	lines = append(lines,
		fmt.Sprintf("Last win:\t%.2f s after the start", r.LastWonSeconds),
		fmt.Sprintf("Last final result:\t%.2f s after the start", r.Seconds),
	)
	if r.Audit != nil {
		for _, item := range r.Audit.Items {
			lines = append(lines, fmt.Sprintf("Audit:\ttotal %d, available %d, held %d, sold %d, queued %d",
				item.Total, item.Available, item.Held, item.Sold, item.Queued))
		}
	}
	for _, discrepancy := range r.Discrepancies {
		lines = append(lines, "FAULT:\t"+discrepancy)
	}
	if r.OK {
		lines = append(lines, "Faults:\tnone")
	}

	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	_, _ = io.WriteString(table, strings.Join(lines, "\n")+"\n") // writes to a strings.Builder cannot fail
	_ = table.Flush()
	return text.String()
}

func formatCounts[K ~string](counts map[K]int) string {
	var parts []string
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf("%s %d", key, counts[key]))
	}
	return strings.Join(parts, ", ")
}

// WriteJSON writes the result as one line of JSON. The format is public: map keys are sorted, a nil slice is null, and
// <, > and & are escaped.
func (r *Result) WriteJSON(writer io.Writer) error {
	encoder := jsontext.NewEncoder(writer, jsontext.EscapeForHTML(true), jsontext.AllowInvalidUTF8(true))
	return json.MarshalEncode(encoder, r, json.Deterministic(true), json.FormatNilSliceAsNull(true))
}

// WriteTokens writes CSV: a header, and then a row for each buyer.
func (f Fixture) WriteTokens(writer io.Writer) error {
	rows := [][]string{{"saleId", "buyerId", "accessToken"}}
	for _, buyer := range f.Buyers {
		rows = append(rows, []string{f.Sale.ID, buyer.ID, buyer.Token})
	}
	return csv.NewWriter(writer).WriteAll(rows)
}
