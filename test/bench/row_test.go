package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelectGroups_SelectsByRowSuiteOrAlias(t *testing.T) {
	for _, testCase := range []struct{ names, expectedRows []string }{
		{[]string{"purchase-token", "waiting-room"}, []string{"purchase-token", "large-queue", "abandonment", "embedded-queue"}},
		{[]string{"path", "line"}, []string{"purchase-token", "large-queue", "abandonment", "embedded-queue"}},
		{[]string{"rs256:path", "drawing:orders"}, []string{"rs256:purchase-token", "captcha-prefill:orders"}},
		{[]string{"sold-out-path", "whole-way", "won-alone"}, []string{"sold-out-token", "end-to-end", "latency-idle"}},
		{[]string{"won-loaded", "long-line", "walk-away"}, []string{"latency-loaded", "large-queue", "abandonment"}},
	} {
		selected, err := selectGroups(listGroups(), testCase.names)
		require.NoError(t, err)
		var rowNames []string
		for _, group := range selected {
			for _, row := range group.rows {
				rowNames = append(rowNames, row.name)
			}
		}
		assert.Equal(t, testCase.expectedRows, rowNames)
	}
}

func TestAdaptToEmbeddedMode_HalvesRatioTargetsAndOmitsRedisRows(t *testing.T) {
	prepare := func(*benchmarkEnv) runFunc {
		return func() []measurement {
			return []measurement{{relativeToBaseline: true, target: target{required: 0.5, goal: 1}}, {target: newUpperBound(50)}}
		}
	}
	rows := []row{{name: "omitted", readsRedis: true}, {name: "kept", prepare: prepare, connectionCount: 256}}

	adapted := adaptToEmbeddedMode([]group{{rows: rows}})[0].rows

	require.Len(t, adapted, 1)
	assert.Equal(t, 256, adapted[0].connectionCount)
	run := adapted[0].prepare(nil)
	measurements := run()
	assert.Equal(t, target{required: 0.25, goal: 0.5}, measurements[0].target)
	assert.Equal(t, newUpperBound(50), measurements[1].target)
}

func TestSelectGroups_RejectsUnknownName(t *testing.T) {
	_, err := selectGroups(listGroups(), []string{"order"})
	assert.ErrorContains(t, err, `"order"`)
}
