package sqlstore

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"time"

	"github.com/go-sql-driver/mysql"
	"github.com/pressly/goose/v3"
	"github.com/pressly/goose/v3/lock"
	"gorm.io/gorm"
)

// migrationFiles holds a directory of goose files per dialect. A released file never changes.
//
//go:embed migrations
var migrationFiles embed.FS

const (
	// migrationLockTimeout is how long a node waits for another node's migration.
	migrationLockTimeout      = time.Hour
	migrationLockPollInterval = 250 * time.Millisecond
)

func getMigrationFiles(dialectName string) fs.FS {
	files, _ := fs.Sub(migrationFiles, "migrations/"+dialectName) // fails only for a malformed path
	return files
}

func applyMigrations(
	ctx context.Context, name goose.Dialect, connections *sql.DB, files fs.FS, options ...goose.ProviderOption,
) error {
	provider, err := goose.NewProvider(name, connections, files, append(options, goose.WithDisableGlobalRegistry(true))...)
	if err == nil {
		_, err = provider.Up(ctx)
	}
	return wrapError("migrate database", err)
}

// migrateSQLite applies each migration in a transaction, so an interrupted one leaves no trace.
func migrateSQLite(ctx context.Context, writer *gorm.DB) error {
	connections, err := writer.DB()
	if err != nil {
		return err
	}
	return applyMigrations(ctx, goose.DialectSQLite3, connections, getMigrationFiles("sqlite"))
}

// migrateMySQL applies the migrations under a lock that all nodes share. It uses a pool of its own, because goose holds
// a connection idle while it waits for the lock, for longer than serverIdleTimeout.
func migrateMySQL(ctx context.Context, config *mysql.Config, files fs.FS) (err error) {
	config = config.Clone()
	config.Params["wait_timeout"] = fmt.Sprint(2 * migrationLockTimeout.Seconds())
	connector, err := mysql.NewConnector(config)
	if err != nil {
		return err
	}
	connections := sql.OpenDB(idempotentDDLConnector{connector})
	defer func() { err = errors.Join(err, connections.Close()) }()

	pingCtx, cancel := context.WithTimeout(ctx, QueryTimeout)
	defer cancel()
	if err := connections.PingContext(pingCtx); err != nil {
		return wrapError("connect to database", err)
	}
	const maxPolls = uint64(migrationLockTimeout / migrationLockPollInterval)
	locker, err := lock.NewMySQLTableLocker(lock.WithTableLockTimeout(migrationLockPollInterval, maxPolls))
	if err != nil {
		return err
	}
	return applyMigrations(ctx, goose.DialectMySQL, connections, files, goose.WithLocker(locker))
}

// idempotentDDLConnector lets an interrupted migration run again. MySQL commits each DDL statement by itself and has no
// IF NOT EXISTS for columns or indexes, so these connections treat "already added" and "already dropped" as success.
type idempotentDDLConnector struct{ driver.Connector }

// migrationConn lists the parts of a MySQL connection that goose needs.
type migrationConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ExecerContext
	driver.QueryerContext
	driver.SessionResetter
}

type idempotentDDLConn struct{ migrationConn }

func (c idempotentDDLConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return idempotentDDLConn{conn.(migrationConn)}, nil
}

func (c idempotentDDLConn) ExecContext(ctx context.Context, statement string, args []driver.NamedValue) (driver.Result, error) {
	result, err := c.migrationConn.ExecContext(ctx, statement, args)
	if isMySQLError(err, mysqlDuplicateColumn, mysqlDuplicateIndex, mysqlNothingToDrop) {
		return driver.ResultNoRows, nil
	}
	return result, err
}
