package testenv

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/stretchr/testify/require"
)

var cachedBinary struct {
	once sync.Once
	path string
	err  error
	// reaper is never triggered explicitly, so the binary is removed only when this process exits.
	reaper *reaper
}

// BuildBinary returns the path of the server executable: SECKILL_TEST_BINARY if set, or else one built once per
// process.
func BuildBinary(t T) string {
	t.Helper()
	if path := os.Getenv("SECKILL_TEST_BINARY"); path != "" {
		return path
	}
	moduleRoot := FindModuleRoot(t)
	cachedBinary.once.Do(func() {
		var directory string
		directory, cachedBinary.reaper, cachedBinary.err = createReapedDirectory()
		if cachedBinary.err == nil {
			cachedBinary.path = filepath.Join(directory, "seckill")
			cachedBinary.err = buildServer(moduleRoot, cachedBinary.path)
		}
	})
	require.NoError(t, cachedBinary.err)
	return cachedBinary.path
}

func buildServer(moduleRoot, outputPath string, flags ...string) error {
	// `go test` reuses a cached result until a file or directory that the test opened changes, so open the sources.
	for _, sourceDirectory := range []string{"api", "cmd", "internal"} {
		err := filepath.WalkDir(filepath.Join(moduleRoot, sourceDirectory), func(_ string, _ fs.DirEntry, err error) error {
			return err
		})
		if err != nil {
			return fmt.Errorf("walk source directory %s: %w", sourceDirectory, err)
		}
	}
	if RaceEnabled {
		flags = append(flags, "-race")
	}
	// -w omits the DWARF tables, which halves the link time.
	args := append([]string{"build", "-buildvcs=false", "-ldflags=-w", "-o", outputPath}, flags...)
	cmd := exec.Command("go", append(args, "./cmd/server")...)
	cmd.Dir = moduleRoot
	buildOutput, err := cmd.CombinedOutput()
	if err != nil {
		return fmt.Errorf("build the server: %w\n%s", err, buildOutput)
	}
	return nil
}
