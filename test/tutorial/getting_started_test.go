// Package tutorial_test runs the shell commands in the getting-started guide and the README.
package tutorial_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

const documentedAddress = "127.0.0.1:8080"

var codeBlockPattern = regexp.MustCompile("(?ms)^```(sh|text)\n(.*?)^```$")

// The guide's sh blocks run in one shell, in an empty directory. Their output must contain each of its text blocks.
func TestGettingStarted_CommandsProduceDocumentedOutput(t *testing.T) {
	markdown, err := os.ReadFile(filepath.Join(testenv.FindModuleRoot(t), "docs", "getting-started.md"))
	require.NoError(t, err)
	script := "trap 'kill $(jobs -p) 2>/dev/null || true; wait; cat seckill.log' EXIT\n"
	var expectedOutputs []string
	for _, block := range codeBlockPattern.FindAllStringSubmatch(string(markdown), -1) {
		language := block[1]
		content := block[2]
		if language == "sh" {
			script += content
		} else {
			expectedOutputs = append(expectedOutputs, content)
		}
	}
	require.NotEmpty(t, expectedOutputs)

	binDirectory := t.TempDir()
	require.NoError(t, os.Symlink(testenv.BuildBinary(t), filepath.Join(binDirectory, "seckill")))
	address := fmt.Sprintf("127.0.0.1:%d", testenv.FindFreePort(t))

	ctx, cancel := context.WithTimeout(t.Context(), testenv.DefaultTimeout)
	defer cancel()
	shell := exec.CommandContext(ctx, "bash", "-euo", "pipefail", "-c", strings.ReplaceAll(script, documentedAddress, address))
	shell.Cancel = func() error { return shell.Process.Signal(os.Interrupt) }
	shell.Dir = t.TempDir()
	shell.Env = []string{"PATH=" + binDirectory + string(os.PathListSeparator) + os.Getenv("PATH"), "SECKILL_LISTEN=" + address}
	output, err := shell.CombinedOutput()
	require.NoError(t, err, "%s", output)
	for _, expected := range expectedOutputs {
		require.Contains(t, string(output), expected)
	}
}
