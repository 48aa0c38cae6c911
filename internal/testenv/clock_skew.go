package testenv

import (
	"encoding/json/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// ClockVariable names the environment variable that offsets the wall clock of a binary from BuildSkewedBinary: "fast"
// adds 60 seconds, and "slow" subtracts 60.
const ClockVariable = "TEST_CLOCK"

// BuildSkewedBinary builds the server with a patched package time that reads ClockVariable, so that the skew applies to
// every library too. libfaketime cannot do this, because Go reads the clock without libc. The first build recompiles
// nearly every package, and takes minutes.
func BuildSkewedBinary(t T) string {
	t.Helper()
	goRoot := strings.TrimSpace(runToCompletion(t, exec.Command("go", "env", "GOROOT")))
	sourcePath := filepath.Join(goRoot, "src", "time", "time.go")
	source, err := os.ReadFile(sourcePath)
	require.NoError(t, err)

	const nowPrologue = "func Now() Time {\n\tsec, nsec, mono := runtimeNow()\n"
	require.True(t, strings.Contains(string(source), nowPrologue), "time.Now in %s does not match the patch", sourcePath)
	patchedSource := strings.NewReplacer(
		"import (\n", "import (\n\t\"syscall\"\n",
		nowPrologue, nowPrologue+"\tsec += skewSeconds\n",
	).Replace(string(source)) + `
var skewSeconds = func() int64 {
	clock, _ := syscall.Getenv("` + ClockVariable + `")
	return map[string]int64{"fast": 60, "slow": -60}[clock]
}()
`
	directory := CreateTempDirectory(t)
	overlay, err := json.Marshal(JSON{"Replace": JSON{sourcePath: writeFile(t, directory, "time.go", patchedSource)}})
	require.NoError(t, err)
	binary := filepath.Join(directory, "seckill")
	overlayFile := writeFile(t, directory, "overlay.json", string(overlay))
	require.NoError(t, buildServer(FindModuleRoot(t), binary, "-overlay", overlayFile))
	return binary
}
