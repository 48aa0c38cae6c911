package testenv

import (
	"fmt"
	"strings"

	"github.com/stretchr/testify/require"
)

// StartMySQLPair starts a primary and its read-only replica.
func StartMySQLPair(t T) (primary, replica *MySQL) {
	t.Helper()
	RunConcurrently(t,
		func() { primary = StartMySQL(t, "--server-id=1", "--log-bin=binlog", "--binlog-format=ROW") },
		func() { replica = StartMySQL(t, "--server-id=2", "--read-only") },
	)
	changeSourceClauses := replica.selectByDialect(
		[]string{"CHANGE MASTER TO MASTER_HOST='127.0.0.1', MASTER_PORT=%d, MASTER_USER='seckill', MASTER_PASSWORD='%s'"},
		[]string{"CHANGE REPLICATION SOURCE TO SOURCE_HOST='127.0.0.1', SOURCE_PORT=%d, SOURCE_USER='seckill', SOURCE_PASSWORD='%s'",
			"GET_SOURCE_PUBLIC_KEY=1"},
	)
	replica.Exec(fmt.Sprintf(strings.Join(changeSourceClauses, ", "), primary.Port, serverPassword))
	replica.Exec("START REPLICA")
	return primary, replica
}

// Exec executes statement with no database selected.
func (m *MySQL) Exec(statement string) {
	m.t.Helper()
	_, err := OpenSQL(m.t, m.DSN).Exec(statement)
	require.NoError(m.t, err)
}
