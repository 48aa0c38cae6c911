package main

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

const statusMissed = "**missed**"

// A measurement is one measured value, with its target.
type measurement struct {
	title              string
	value              float64
	unit               string
	relativeToBaseline bool // value is a rate, and target bounds its ratio to the baseline rate
	target             target
	note               string
}

func newRateMeasurement(title string, result loadResult, target target) measurement {
	return measurement{
		title: title, value: result.computeRate(), unit: "/s", relativeToBaseline: true, target: target,
		note: fmt.Sprintf("p99 %.1f ms", result.P99Ms),
	}
}

func newDurationMeasurement(title string, duration time.Duration) measurement {
	return measurement{title: title, value: toMilliseconds(duration), unit: "ms"}
}

func toMilliseconds(duration time.Duration) float64 { return float64(duration.Microseconds()) / 1000 }

func (m measurement) formatValue() string {
	return strings.TrimSpace(formatNumber(m.value) + " " + m.unit)
}

func formatNumber(value float64) string {
	if value >= 100 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 3, 64)
}

// A summary describes one measurement over several runs.
type summary struct {
	median             measurement // the lower of the middle two for an even run count
	minValue, maxValue float64
}

// summarizeRuns returns one summary per measurement. runs holds the result of each call of a runFunc.
func summarizeRuns(runs [][]measurement) []summary {
	summaries := make([]summary, len(runs[0]))
	for i := range summaries {
		samples := make([]measurement, len(runs))
		for runIndex, run := range runs {
			samples[runIndex] = run[i]
		}
		summaries[i] = summarizeSamples(samples)
	}
	return summaries
}

// summarizeSamples sorts samples in place.
func summarizeSamples(samples []measurement) summary {
	slices.SortFunc(samples, func(a, b measurement) int { return cmp.Compare(a.value, b.value) })
	lastIndex := len(samples) - 1
	return summary{median: samples[lastIndex/2], minValue: samples[0].value, maxValue: samples[lastIndex].value}
}

func (s summary) formatRange() string {
	return formatNumber(s.minValue) + " to " + formatNumber(s.maxValue)
}

// A target is a required bound and an optional stretch goal. The zero value means no target.
type target struct {
	required, goal float64
	isUpperBound   bool
}

func newLowerBound(required float64) target { return target{required: required} }
func newUpperBound(required float64) target { return target{required: required, isUpperBound: true} }

func (t target) scaleBounds(factor float64) target {
	t.required *= factor
	t.goal *= factor
	return t
}

// evaluateValue returns the text of the status column for value.
func (t target) evaluateValue(value float64) string {
	switch {
	case t == target{}:
		return ""
	case !t.isWithinBound(value, t.required):
		return statusMissed
	case t.goal != 0 && t.isWithinBound(value, t.goal):
		return "met the goal"
	}
	return "met"
}

func (t target) isWithinBound(value, bound float64) bool {
	if t.isUpperBound {
		return value <= bound
	}
	return value >= bound
}

func (t target) formatBounds() (required, goal string) {
	operator := "≥ "
	if t.isUpperBound {
		operator = "≤ "
	}
	if t != (target{}) {
		required = operator + formatNumber(t.required)
	}
	if t.goal != 0 {
		goal = operator + formatNumber(t.goal)
	}
	return required, goal
}
