package testenv

import (
	"context"
	"database/sql"
	"path/filepath"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/repo/sqlstore"
)

// GetSQLitePath returns the path of the database file of embedded stores.
func (s Stores) GetSQLitePath() string { return filepath.Join(s.DataDir, "seckill.db") }

// OpenDatabase migrates and opens the database of s, beside any running nodes, and closes it when the test ends.
func (s Stores) OpenDatabase(t T) (db *sqlstore.DB) {
	t.Helper()
	var err error
	if s.MySQL != "" {
		db, err = sqlstore.OpenMySQL(context.Background(), s.MySQL, nil)
	} else {
		db, err = sqlstore.OpenSQLite(context.Background(), s.GetSQLitePath())
	}
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}

// OpenRawDatabase returns a connection pool for plain SQL on the database of s, and closes it when the test ends.
func (s Stores) OpenRawDatabase(t T) *sql.DB {
	t.Helper()
	if s.MySQL != "" {
		return OpenSQL(t, s.MySQL)
	}
	db, err := sql.Open("sqlite", "file:"+s.GetSQLitePath()+"?_pragma=busy_timeout(30000)&_txlock=immediate")
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, db.Close()) })
	return db
}
