package sqlstore

import (
	"context"
	"time"

	"gorm.io/gorm"

	"seckill/internal/domain"
)

type sessionRow struct {
	ID          domain.ID        `gorm:"column:id;primaryKey;autoIncrement:false"`
	UserID      domain.ID        `gorm:"column:user_id"`
	Generation  int64            `gorm:"column:generation"`
	RefreshedAt domain.Timestamp `gorm:"column:refreshed_at"`
}

func (sessionRow) TableName() string { return "sessions" }

type revocationRow struct {
	Subject   string           `gorm:"column:subject;primaryKey"`
	EndsAt    domain.Timestamp `gorm:"column:ends_at"`
	ChangedAt domain.Timestamp `gorm:"column:changed_at"`
}

func (revocationRow) TableName() string { return "revocations" }

// SessionStore stores login sessions and token revocations.
type SessionStore struct{ db *DB }

// SaveSessions inserts each session, or updates its generation and refresh time.
func (s *SessionStore) SaveSessions(ctx context.Context, sessions ...domain.Session) error {
	rows := convertAll(sessions, func(session domain.Session) sessionRow { return sessionRow(session) })
	return s.db.execute(ctx, "save sessions", func(conn *gorm.DB) error {
		return s.db.upsertRows(conn, rows, []string{"id"}, "generation", "refreshed_at")
	})
}

// LockSessions returns those of ids that exist, locked until the transaction of ctx ends.
func (s *SessionStore) LockSessions(ctx context.Context, ids []domain.ID) ([]domain.Session, error) {
	return queryInTransaction(ctx, "lock sessions", func(conn *gorm.DB) ([]domain.Session, error) {
		return findAll(conn.Clauses(forUpdate).Where("id IN ?", ids), func(row sessionRow) domain.Session {
			return domain.Session(row)
		})
	})
}

// DeleteSession deletes the session with id. It returns id if the session existed. ctx must carry a transaction.
func (s *SessionStore) DeleteSession(ctx context.Context, id domain.ID) ([]domain.ID, error) {
	return deleteSessions(ctx, "id = ?", id)
}

// DeleteUserSessions deletes every session of an account, and returns their ids. ctx must carry a transaction.
func (s *SessionStore) DeleteUserSessions(ctx context.Context, userID domain.ID) ([]domain.ID, error) {
	return deleteSessions(ctx, "user_id = ?", userID)
}

func deleteSessions(ctx context.Context, condition string, id domain.ID) ([]domain.ID, error) {
	return queryInTransaction(ctx, "delete sessions", func(conn *gorm.DB) ([]domain.ID, error) {
		sessionIDs, err := pluckColumn[domain.ID](conn.Model(&sessionRow{}).Clauses(forUpdate).Where(condition, id), "id")
		if err != nil {
			return nil, err
		}
		return sessionIDs, conn.Where(condition, id).Delete(&sessionRow{}).Error
	})
}

// SaveRevocations stores revocations, each replacing the previous one of its subject.
func (s *SessionStore) SaveRevocations(ctx context.Context, revocations ...domain.Revocation) error {
	rows := convertAll(revocations, func(revocation domain.Revocation) revocationRow { return revocationRow(revocation) })
	return s.db.execute(ctx, "save revocations", func(conn *gorm.DB) error {
		return s.db.upsertRows(conn, rows, []string{"subject"}, "ends_at", "changed_at")
	})
}

// ListRevocations returns the revocations that changed at or after since.
func (s *SessionStore) ListRevocations(ctx context.Context, since domain.Timestamp) ([]domain.Revocation, error) {
	return s.db.queryPrimary(ctx, "list revocations", func(conn *gorm.DB) ([]domain.Revocation, error) {
		return findAll(conn.Where("changed_at >= ?", since), func(row revocationRow) domain.Revocation {
			return domain.Revocation(row)
		})
	})
}

// revocationRetention lets a node that was partitioned from the database learn that a ban has been lifted.
const revocationRetention = 24 * time.Hour

// DeleteExpired deletes sessions whose refresh tokens have expired, and ended revocations older than revocationRetention.
func (s *SessionStore) DeleteExpired(ctx context.Context, now domain.Timestamp) error {
	if err := s.db.deleteInChunks(ctx, "sessions", "id", "refreshed_at < ?", now.Add(-domain.RefreshTokenTTL)); err != nil {
		return err
	}
	return s.db.deleteInChunks(ctx, "revocations", "subject", "changed_at < ? AND ends_at < ?", now.Add(-revocationRetention), now)
}
