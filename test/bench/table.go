package main

import (
	"cmp"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"
)

const statusFailed = "**failed**"

func printTableHeader(opts options, columns ...string) {
	mode := "services"
	if opts.Embedded {
		mode = "embedded"
	}
	fmt.Printf("%d cores, %s, %s mode, scale %g, medians of %d.\n\n",
		runtime.NumCPU(), runtime.Version(), mode, opts.Scale, opts.Runs)
	printTableRow(columns...)
	fmt.Println(strings.Repeat("|---", len(columns)) + "|")
}

func printTableRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// A targetTable prints each row beside its target as soon as it is measured.
type targetTable struct {
	ratioByRow map[string]float64 // to relate a row "condition:name" to the row "name"
	missedRows []string
}

func newTargetTable(opts options) *targetTable {
	printTableHeader(opts, "row", "measurement", "median", "baseline", "ratio", "required", "goal", "status", "notes")
	return &targetTable{ratioByRow: map[string]float64{}}
}

func (t *targetTable) addRow(name string, baselineRate float64, runs [][]measurement) {
	for index, summary := range summarizeRuns(runs) {
		median := summary.median
		var notes []string
		if median.note != "" {
			notes = append(notes, median.note)
		}
		if len(runs) > 1 {
			notes = append(notes, "runs "+summary.formatRange())
		}

		evaluatedValue := median.value
		var baselineCell, ratioCell string
		if median.relativeToBaseline {
			evaluatedValue = median.value / baselineRate
			baselineCell = formatNumber(baselineRate)
			ratioCell = fmt.Sprintf("%.3f", evaluatedValue)
			if index == 0 {
				t.ratioByRow[name] = evaluatedValue
			}
			_, baseName, _ := strings.Cut(name, ":")
			if baseRatio := t.ratioByRow[baseName]; baseRatio > 0 {
				notes = append(notes, fmt.Sprintf("%.0f%% of %s", 100*evaluatedValue/baseRatio, baseName))
			}
		}

		status := median.target.evaluateValue(evaluatedValue)
		if status == statusMissed {
			t.missedRows = append(t.missedRows, name)
		}
		required, goal := median.target.formatBounds()
		printTableRow(name, median.title, median.formatValue(), baselineCell, ratioCell, required, goal, status,
			strings.Join(notes, "; "))
	}
}

func (t *targetTable) addFailedRow(name string) {
	t.missedRows = append(t.missedRows, name)
	printTableRow(name, "", "", "", "", "", "", statusFailed, "")
}

func (t *targetTable) printSummary(elapsed time.Duration) {
	missedRows := strings.Join(slices.Compact(t.missedRows), ", ")
	fmt.Printf("\nElapsed: %s. Rows that missed a target: %s.\n", elapsed.Round(time.Second), cmp.Or(missedRows, "none"))
}
