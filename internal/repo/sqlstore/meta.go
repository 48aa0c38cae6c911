package sqlstore

import (
	"context"
	"strconv"

	"gorm.io/gorm"
	"gorm.io/gorm/clause"

	"seckill/internal/domain"
)

type metaRow struct {
	Name  string `gorm:"column:name;primaryKey"`
	Value string `gorm:"column:value"`
}

func (metaRow) TableName() string { return "meta" }

// The names of the meta rows.
const (
	metaNamespace = "namespace"
	metaDemo      = "demo"
	metaRestoreID = "restore_id"
)

// MetaStore stores facts about the database itself.
type MetaStore struct{ db *DB }

// Identity is assigned to a database at its first start.
type Identity struct {
	Namespace string // prefixes its Redis keys and RabbitMQ queues
	Demo      bool
	RestoreID string // identifies the last restore from a backup; empty if there was none
}

// LoadOrCreateIdentity returns the database's identity. isDemo applies only if the database has none yet.
func (s *MetaStore) LoadOrCreateIdentity(ctx context.Context, isDemo bool) (Identity, error) {
	var rows []metaRow
	err := s.db.execute(ctx, "load database identity", func(conn *gorm.DB) error {
		ignoreExisting := clause.OnConflict{DoNothing: true}
		defaults := []metaRow{{metaNamespace, domain.GenerateNamespace()}, {metaDemo, strconv.FormatBool(isDemo)}}
		if err := conn.Clauses(ignoreExisting).Create(&defaults).Error; err != nil {
			return err
		}
		if err := conn.Clauses(ignoreExisting).Create(&feedRow{ID: feedRowID}).Error; err != nil {
			return err
		}
		return conn.Find(&rows).Error
	})
	values := map[string]string{}
	for _, row := range rows {
		values[row.Name] = row.Value
	}
	return Identity{Namespace: values[metaNamespace], Demo: values[metaDemo] == "true", RestoreID: values[metaRestoreID]}, err
}

// RenewNamespace assigns and returns a new namespace, so that a restored database ignores the Redis keys and RabbitMQ
// messages that were written after its backup. The namespace is also the new Identity.RestoreID.
func (s *MetaStore) RenewNamespace(ctx context.Context) (string, error) {
	namespace := domain.GenerateNamespace()
	return namespace, s.db.execute(ctx, "renew namespace", func(conn *gorm.DB) error {
		return s.db.upsertRows(conn, []metaRow{{metaNamespace, namespace}, {metaRestoreID, namespace}}, []string{"name"}, "value")
	})
}
