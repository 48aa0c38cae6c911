package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEvaluateValue_ComparesWithBothBounds(t *testing.T) {
	ratio := target{required: 0.36, goal: 0.54}
	latency := target{required: 25, goal: 10, isUpperBound: true}
	for _, testCase := range []struct {
		target   target
		value    float64
		expected string
	}{
		{ratio, 0.359, "**missed**"}, {ratio, 0.36, "met"}, {ratio, 0.6, "met the goal"},
		{latency, 25.1, "**missed**"}, {latency, 25, "met"}, {latency, 9, "met the goal"},
		{newUpperBound(50), 0, "met"}, {target{}, 1, ""},
	} {
		assert.Equal(t, testCase.expected, testCase.target.evaluateValue(testCase.value), "%+v", testCase)
	}
}
