package main

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAlternateRuns_ReversesOrderInEverySecondPair(t *testing.T) {
	first, second := build{label: "A"}, build{label: "B"}
	var order string
	runsByBuild, err := alternateRuns(3, first, second, func(build build, _ int) ([]measurement, error) {
		order += build.label
		return []measurement{{value: float64(len(order))}}, nil
	})

	require.NoError(t, err)
	assert.Equal(t, "ABBAAB", order)
	assert.Equal(t, [][]measurement{{{value: 1}}, {{value: 4}}, {{value: 5}}}, runsByBuild[first])
	assert.Equal(t, [][]measurement{{{value: 2}}, {{value: 3}}, {{value: 6}}}, runsByBuild[second])
}

func TestAlternateRuns_StopsAtFirstError(t *testing.T) {
	runErr := errors.New("audit failed")
	callCount := 0
	_, err := alternateRuns(3, build{label: "A"}, build{label: "B"}, func(build, int) ([]measurement, error) {
		callCount++
		return nil, runErr
	})

	assert.ErrorIs(t, err, runErr)
	assert.Equal(t, 1, callCount)
}

func TestFormatComparison_ReportsMediansRatioAndRanges(t *testing.T) {
	newRun := func(rate, latency float64) []measurement {
		return []measurement{{title: "Rate", value: rate, unit: "/s"}, {title: "Latency", value: latency, unit: "ms"}}
	}
	currentRuns := [][]measurement{newRun(950, 3), newRun(800, 1), newRun(900, 2)}
	referenceRuns := [][]measurement{newRun(1000, 0), newRun(1200, 0), newRun(990, 4)}

	assert.Equal(t, [][]string{
		{"Rate", "900 /s", "1000 /s", "0.900", "800 to 950", "990 to 1200"},
		{"Latency", "2 ms", "0 ms", "n/a", "1 to 3", "0 to 4"},
	}, formatComparison(currentRuns, referenceRuns))
}
