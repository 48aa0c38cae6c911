package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"seckill/internal/domain"
)

type actionLogRow struct {
	ID        domain.ID        `gorm:"column:id;primaryKey;autoIncrement:false"`
	CreatedAt domain.Timestamp `gorm:"column:at;autoCreateTime:false"`
	ActorID   string           `gorm:"column:actor_id"`
	Operation string           `gorm:"column:operation"`
	Target    string           `gorm:"column:target"`
}

func (actionLogRow) TableName() string { return "actions" }

func (r actionLogRow) toEntry() domain.ActionLogEntry { return domain.ActionLogEntry(r) }

// ActionLogStore stores the log of staff actions.
type ActionLogStore struct{ db *DB }

// AppendEntries stores entries.
func (s *ActionLogStore) AppendEntries(ctx context.Context, entries []domain.ActionLogEntry) error {
	columns := []string{"id", "at", "actor_id", "operation", "target"}
	values := make([]any, 0, len(entries)*len(columns))
	for _, entry := range entries {
		values = append(values, int64(entry.ID), int64(entry.CreatedAt), entry.ActorID, entry.Operation, entry.Target)
	}
	return s.db.execute(ctx, "append to action log", func(conn *gorm.DB) error {
		return s.db.insertValues(conn, "actions", columns, values)
	})
}

// ListEntries returns a page of entries, newest first.
func (s *ActionLogStore) ListEntries(ctx context.Context, page domain.PageRequest) (domain.Page[domain.ActionLogEntry], error) {
	return s.db.queryReplica(ctx, "list action log", func(conn *gorm.DB) (domain.Page[domain.ActionLogEntry], error) {
		return paginateByID(conn, page, actionLogRow.toEntry, func(entry domain.ActionLogEntry) domain.ID { return entry.ID })
	})
}
