package testenv

import (
	"fmt"
	"net"
	"os/exec"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
)

// DumpDatabase takes an online backup of the database at dsn, as docs/operations.md describes, and returns the SQL.
func DumpDatabase(t T, dsn string) string {
	t.Helper()
	cmd := newMySQLClientCommand(t, dsn, findExecutable(t, "mariadb-dump", "mysqldump"), "--single-transaction", "--hex-blob",
		"--loose-set-gtid-purged=OFF")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	dump, err := cmd.Output()
	require.NoError(t, err, stderr.String())
	return string(dump)
}

// ImportDatabase loads dump into the database at dsn.
func ImportDatabase(t T, dsn, dump string) {
	t.Helper()
	cmd := newMySQLClientCommand(t, dsn, findExecutable(t, "mariadb", "mysql"))
	cmd.Stdin = strings.NewReader(dump)
	runToCompletion(t, cmd)
}

func newMySQLClientCommand(t T, dsn, executable string, options ...string) *exec.Cmd {
	t.Helper()
	config := parseDSN(t, dsn)
	host, port, err := net.SplitHostPort(config.Addr)
	require.NoError(t, err)
	defaultsFile := writeFile(t, CreateTempDirectory(t), "login.cnf",
		fmt.Sprintf("[client]\nhost=%s\nport=%s\nuser=%s\npassword=%s\n", host, port, config.User, config.Passwd))
	args := slices.Concat([]string{"--defaults-file=" + defaultsFile}, options, []string{config.DBName})
	return exec.Command(executable, args...)
}
