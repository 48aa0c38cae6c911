package sqlstore

import (
	"context"
	"errors"

	"gorm.io/gorm"
)

var errReadOnlyPrimary = errors.New("the primary is read-only")

// Ping returns an error unless the primary responds and accepts writes.
func (db *DB) Ping(ctx context.Context) error {
	ctx = WithWorkload(ctx, WorkloadHealthCheck)
	readOnly, err := db.queryPrimary(ctx, "ping database", func(conn *gorm.DB) (value string, err error) {
		err = conn.Raw(db.readOnlyQuery).Scan(&value).Error
		return value, err
	})
	if err != nil || readOnly == "0" || readOnly == "OFF" {
		return err
	}
	return wrapError("ping database", errors.Join(errReadOnlyPrimary, db.closeIdleConnections()))
}

// closeIdleConnections makes each pool connect again. After a failover the primary's address leads to another server,
// while open connections stay with the demoted one.
func (db *DB) closeIdleConnections() error {
	for _, pool := range db.readers {
		connections, err := pool.DB()
		if err != nil {
			return err
		}
		connections.SetMaxIdleConns(0)
		connections.SetMaxIdleConns(connections.Stats().MaxOpenConnections)
	}
	return nil
}
