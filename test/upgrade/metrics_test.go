//go:build upgrade

package upgrade

import (
	"bytes"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

// labeledEventMetrics are absent from /metrics until a periodic job has first set them.
var labeledEventMetrics = []string{"seckill_events_pending{follower}", "seckill_event_lag_seconds{follower}"}

// enumeratedLabels have a fixed set of values, on which dashboards and alerts depend.
var enumeratedLabels = []string{"follower", "stage", "store"}

// waitForMetricNames waits until readMetricNames returns every name in expected, and returns all the names.
func waitForMetricNames(t *testing.T, node *testenv.Node, expected []string) []string {
	t.Helper()
	var names map[string]bool
	testenv.WaitForSuccess(t, "metric and label names", func() error {
		names = readMetricNames(t, node)
		missing := findMissingNames(expected, names)
		if len(missing) > 0 {
			return fmt.Errorf("/metrics lacks %q", missing)
		}
		return nil
	})
	return slices.Sorted(maps.Keys(names))
}

// readMetricNames returns the set of "metric TYPE", "metric{label}" and, for enumeratedLabels, "metric{label=value}".
func readMetricNames(t *testing.T, node *testenv.Node) map[string]bool {
	t.Helper()
	response := node.Admin.WithoutBasePath().Get("/metrics").RequireStatus(http.StatusOK)
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(response.Body))
	require.NoError(t, err)

	names := map[string]bool{}
	for name, family := range families {
		names[fmt.Sprintf("%s %s", name, family.GetType())] = true
		for _, metric := range family.GetMetric() {
			for _, label := range metric.GetLabel() {
				names[fmt.Sprintf("%s{%s}", name, label.GetName())] = true
				if slices.Contains(enumeratedLabels, label.GetName()) {
					names[fmt.Sprintf("%s{%s=%s}", name, label.GetName(), label.GetValue())] = true
				}
			}
		}
	}
	return names
}

func findMissingNames(expected []string, actual map[string]bool) []string {
	return slices.DeleteFunc(slices.Clone(expected), func(name string) bool { return actual[name] })
}
