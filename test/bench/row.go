package main

import (
	"fmt"
	"slices"
	"strings"
)

// A row is one benchmark, selectable by name.
type row struct {
	name string
	// prepare performs the setup that all runs share, and returns the function that performs one run.
	prepare      func(*benchmarkEnv) runFunc
	runOnce      bool // too slow to repeat
	skipBaseline bool // no measurement is a ratio to the baseline
	readsRedis   bool // cannot run in embedded mode, whose Redis is private
	// connectionCount applies to the row's loads and to its baseline. It is defaultConnectionCount if zero.
	connectionCount int
}

// mapMeasurements returns a copy of r that passes each of its measurements to adjust.
func (r row) mapMeasurements(adjust func(*measurement)) row {
	prepare := r.prepare
	r.prepare = func(env *benchmarkEnv) runFunc {
		run := prepare(env)
		return func() []measurement {
			measurements := run()
			for i := range measurements {
				adjust(&measurements[i])
			}
			return measurements
		}
	}
	return r
}

// A runFunc performs one run of a row. Every call returns the same measurements in the same order.
type runFunc func() []measurement

// A group is a list of rows that share one deployment, with a database of its own.
type group struct {
	suite  string
	deploy func(*benchmarkEnv)
	rows   []row
}

// nameAliases maps alternative names of rows and suites to those that --list prints.
var nameAliases = map[string]string{
	"path":          "purchase-token",
	"sold-out-path": "sold-out-token",
	"whole-way":     "end-to-end",
	"won-alone":     "latency-idle",
	"won-loaded":    "latency-loaded",
	"drawing":       "captcha-prefill",
	"line":          "waiting-room",
	"long-line":     "large-queue",
	"walk-away":     "abandonment",
}

// newIsolatedGroups gives each row its own deployment with default settings, so that no row inherits the background
// work of another.
func newIsolatedGroups(suite string, rows ...row) []group {
	groups := make([]group, len(rows))
	for i := range rows {
		groups[i] = group{suite: suite, deploy: deployWithDefaults, rows: []row{rows[i]}}
	}
	return groups
}

func deployWithDefaults(env *benchmarkEnv) { env.startNode(nil) }

// selectGroups returns the groups reduced to the rows that names select. A name is a row, a suite or "all".
func selectGroups(groups []group, names []string) ([]group, error) {
	knownNames := []string{"all"}
	for _, group := range groups {
		for _, row := range group.rows {
			knownNames = append(knownNames, group.suite, row.name)
		}
	}
	requested := map[string]bool{}
	for _, name := range names {
		canonicalName := resolveAlias(name)
		if !slices.Contains(knownNames, canonicalName) {
			return nil, fmt.Errorf("unknown row or suite %q: see --list", name)
		}
		requested[canonicalName] = true
	}

	var selected []group
	for _, group := range groups {
		if !requested["all"] && !requested[group.suite] {
			group.rows = slices.DeleteFunc(slices.Clone(group.rows), func(row row) bool { return !requested[row.name] })
		}
		if len(group.rows) > 0 {
			selected = append(selected, group)
		}
	}
	return selected, nil
}

// embeddedTargetFactor is the fraction of each ratio target that is required of the embedded mode.
const embeddedTargetFactor = 0.5

// adaptToEmbeddedMode returns groups without the rows that read Redis, and with reduced ratio targets.
func adaptToEmbeddedMode(groups []group) []group {
	reduceTarget := func(m *measurement) {
		if m.relativeToBaseline {
			m.target = m.target.scaleBounds(embeddedTargetFactor)
		}
	}
	adapted := make([]group, len(groups))
	for i, original := range groups {
		adapted[i] = group{suite: original.suite, deploy: original.deploy}
		for _, row := range original.rows {
			if !row.readsRedis {
				adapted[i].rows = append(adapted[i].rows, row.mapMeasurements(reduceTarget))
			}
		}
	}
	return adapted
}

// resolveAlias applies nameAliases to each colon-separated part of name.
func resolveAlias(name string) string {
	parts := strings.Split(name, ":")
	for i, part := range parts {
		if canonicalName, isAlias := nameAliases[part]; isAlias {
			parts[i] = canonicalName
		}
	}
	return strings.Join(parts, ":")
}
