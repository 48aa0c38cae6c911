package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"seckill/internal/domain"
)

// IsBanned reports whether the user with userID is banned.
func (s *SessionStore) IsBanned(ctx context.Context, userID string) (bool, error) {
	return s.db.queryPrimary(ctx, "get ban", func(conn *gorm.DB) (bool, error) {
		query := conn.Table("revocations").Where("subject = ? AND ends_at = ?", userID, domain.BanEndsAt)
		subjects, err := pluckColumn[string](query, "subject")
		return len(subjects) > 0, err
	})
}

// ListBannedUserIDs returns the users who were banned at or after since, and still are.
func (s *SessionStore) ListBannedUserIDs(ctx context.Context, since domain.Timestamp) ([]string, error) {
	return s.db.queryPrimary(ctx, "list bans", func(conn *gorm.DB) ([]string, error) {
		query := conn.Table("revocations").Where("changed_at >= ? AND ends_at = ?", since, domain.BanEndsAt)
		return pluckColumn[string](query, "subject")
	})
}

// SetOwnerSuspended sets Suspended on all goods of ownerID, which locks them until the transaction of ctx ends.
func (s *GoodsStore) SetOwnerSuspended(ctx context.Context, ownerID domain.ID, suspended bool) error {
	return s.db.execute(ctx, "suspend goods of owner", func(conn *gorm.DB) error {
		return conn.Exec("UPDATE goods SET suspended = ? WHERE owner_id = ?", suspended, ownerID).Error
	})
}

// LockSalesOfOwner is LockSales for every sale of ownerID. The caller holds the locks on the owner's goods.
func (s *SaleStore) LockSalesOfOwner(ctx context.Context, ownerID domain.ID) (*LockedSales, error) {
	return lockSalesByColumn(ctx, "owner_id", ownerID)
}

// BlockOrderCreation locks every sale that is not finalized and starts at or before startsBy. It thereby waits for the
// transactions that are creating orders in them, and blocks new ones until the transaction of ctx ends.
func (s *SaleStore) BlockOrderCreation(ctx context.Context, startsBy domain.Timestamp) error {
	_, err := queryInTransaction(ctx, "lock started sales", func(conn *gorm.DB) ([]domain.ID, error) {
		query := conn.Table("sales").Clauses(forUpdate).Where("cleared = ? AND retired_at = 0 AND starts_at <= ?", false, startsBy)
		return pluckColumn[domain.ID](query.Order("id"), "id")
	})
	return err
}

// ListUnpaidOrdersOfBuyer returns every unpaid order of buyerID.
func (s *OrderStore) ListUnpaidOrdersOfBuyer(ctx context.Context, buyerID string) ([]domain.AttemptID, error) {
	return s.db.queryPrimary(ctx, "list unpaid orders of buyer", func(conn *gorm.DB) ([]domain.AttemptID, error) {
		statement := "SELECT id FROM " + s.db.forceIndex("orders", "orders_by_buyer") + " WHERE buyer_id = ? AND status = ?"
		return findAll(conn.Raw(statement, buyerID, domain.OrderStatusUnpaid), orderRow.getOrderID)
	})
}
