package tutorial_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

func TestReadme_CommandsBuyUnitInDemoMode(t *testing.T) {
	markdown, err := os.ReadFile(filepath.Join(testenv.FindModuleRoot(t), "README.md"))
	require.NoError(t, err)
	var script string
	for _, block := range codeBlockPattern.FindAllStringSubmatch(string(markdown), -1) {
		if strings.Contains(block[2], "curl") {
			script += block[2]
		}
	}
	demoNode := testenv.StartNode(t, testenv.NewEmbeddedStores(t), nil, "--demo")
	script = strings.ReplaceAll(script, "http://"+documentedAddress, demoNode.URL)
	output, err := exec.CommandContext(t.Context(), "bash", "-euo", "pipefail", "-c", script).CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.Contains(t, string(output), `"status":"won"`)
}
