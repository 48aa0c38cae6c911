package main

import (
	"fmt"
	"slices"
	"time"

	"seckill/internal/testenv"
)

// A build is one of the two server binaries in a comparison.
type build struct {
	label  string
	binary string
}

// compareBuilds measures each row on currentBinary and on opts.Compare, and prints both results and their ratio.
func compareBuilds(t testenv.T, opts options, currentBinary string, groups []group) {
	current := build{label: "current", binary: currentBinary}
	reference := build{label: "reference", binary: opts.Compare}
	fmt.Printf("Reference: %s. A ratio is current / reference: above 1 is better for a rate, and worse for a time or a size.\n",
		reference.binary)
	printTableHeader(opts, "row", "measurement", "current", "reference", "ratio", "current range", "reference range", "elapsed")
	startedAt := time.Now()
	for _, group := range groups {
		for _, row := range group.rows {
			rowStartedAt := time.Now()
			runsByBuild, err := alternateRuns(opts.Runs, reference, current, func(build build, runNumber int) ([]measurement, error) {
				return runOnNewDeployment(opts, build, group.deploy, row, runNumber)
			})
			if err != nil {
				printTableRow(row.name, statusFailed, "", "", "", "", "", "")
				t.Errorf("compare row %s: %v", row.name, err)
				continue
			}
			elapsed := time.Since(rowStartedAt).Round(time.Second).String()
			for _, cells := range formatComparison(runsByBuild[current], runsByBuild[reference]) {
				printTableRow(slices.Concat([]string{row.name}, cells, []string{elapsed})...)
			}
		}
	}
	fmt.Printf("\nElapsed: %s.\n", time.Since(startedAt).Round(time.Second))
}

// alternateRuns calls measure runCount times for each build, and stops at the first error. The order is reversed in
// every second pair (A B, B A, A B), so that neither build gains from machine drift or from running first.
func alternateRuns(
	runCount int, first, second build, measure func(build build, runNumber int) ([]measurement, error),
) (map[build][][]measurement, error) {
	runsByBuild := map[build][][]measurement{}
	order := []build{first, second}
	for runNumber := 1; runNumber <= runCount; runNumber++ {
		for _, build := range order {
			measurements, err := measure(build, runNumber)
			if err != nil {
				return nil, err
			}
			runsByBuild[build] = append(runsByBuild[build], measurements)
		}
		slices.Reverse(order)
	}
	return runsByBuild, nil
}

// runOnNewDeployment performs one run of row on a deployment that it then stops, so that the background work of one
// build, such as captcha generation, never takes CPU time from the other.
func runOnNewDeployment(opts options, build build, deploy func(*benchmarkEnv), row row, runNumber int) ([]measurement, error) {
	env := newBenchmarkEnv(opts, build.binary)
	defer env.Close()
	env.runName = fmt.Sprintf("%s-%s-%d", row.name, build.label, runNumber)
	var measurements []measurement
	succeeded := env.Try(func() {
		deploy(env)
		run := env.prepareRow(row)
		measurements = run()
	})
	if !succeeded {
		return nil, fmt.Errorf("run %d failed on the %s build", runNumber, build.label)
	}
	return measurements, nil
}

// formatComparison returns, for each measurement, its title, both medians, their ratio and both ranges.
func formatComparison(currentRuns, referenceRuns [][]measurement) [][]string {
	referenceSummaries := summarizeRuns(referenceRuns)
	var tableRows [][]string
	for i, current := range summarizeRuns(currentRuns) {
		reference := referenceSummaries[i]
		ratio := "n/a"
		if reference.median.value != 0 {
			ratio = fmt.Sprintf("%.3f", current.median.value/reference.median.value)
		}
		tableRows = append(tableRows, []string{
			current.median.title, current.median.formatValue(), reference.median.formatValue(), ratio,
			current.formatRange(), reference.formatRange(),
		})
	}
	return tableRows
}
