package sqlstore

import (
	"cmp"
	"context"

	"gorm.io/gorm"

	"seckill/internal/domain"
)

// subscriberRow is a subscriber's position in the feed. Each event up to Cursor is delivered or has a deliveryRow.
type subscriberRow struct {
	Name         string           `gorm:"column:name;primaryKey"`
	Cursor       int64            `gorm:"column:passed"`
	LastActiveAt domain.Timestamp `gorm:"column:seen_at"`
	LastError    string           `gorm:"column:last_error"`
	PausedUntil  domain.Timestamp `gorm:"column:paused_until"`
}

func (subscriberRow) TableName() string { return "followers" }

// deliveryRow is an event whose delivery has failed and is to be retried.
type deliveryRow struct {
	Subscriber   string           `gorm:"column:follower"`
	Sequence     int64            `gorm:"column:number"`
	EventID      string           `gorm:"column:event_id"`
	OrderID      binaryID         `gorm:"column:order_id"`
	Type         string           `gorm:"column:type"`
	Body         []byte           `gorm:"column:body"`
	OccurredAt   domain.Timestamp `gorm:"column:at"`
	FailureCount int              `gorm:"column:tries"`
	DueAt        domain.Timestamp `gorm:"column:due_at"`
}

func (deliveryRow) TableName() string { return "deliveries" }

func newDeliveryRow(d domain.Delivery) deliveryRow {
	return deliveryRow{
		Subscriber: d.Subscriber, Sequence: d.Sequence, EventID: d.EventID, OrderID: binaryID(d.OrderID), Type: d.Type,
		Body: d.Body, OccurredAt: d.OccurredAt, FailureCount: d.FailureCount, DueAt: d.DueAt,
	}
}

func (r deliveryRow) toDelivery() domain.Delivery {
	return domain.Delivery{
		Subscriber: r.Subscriber, Sequence: r.Sequence, EventID: r.EventID, OrderID: domain.AttemptID(r.OrderID), Type: r.Type,
		Body: r.Body, OccurredAt: r.OccurredAt, FailureCount: r.FailureCount, DueAt: r.DueAt,
	}
}

// SubscriberStore stores the cursors and failed deliveries of event subscribers.
type SubscriberStore struct{ db *DB }

// TouchSubscriber records that a subscriber is active at now. A new one starts at the oldest retained event.
func (s *SubscriberStore) TouchSubscriber(ctx context.Context, name string, now domain.Timestamp) error {
	return s.db.execute(ctx, "touch subscriber", func(conn *gorm.DB) error {
		return s.db.upsertRows(conn, []subscriberRow{{Name: name, LastActiveAt: now}}, []string{"name"}, "seen_at")
	})
}

// SubscriberState says where and when a subscriber continues.
type SubscriberState struct {
	Cursor      int64            // the sequence number after which to read
	PausedUntil domain.Timestamp // no event is sent before this time
}

// GetSubscriberState returns the state of the subscriber name.
func (s *SubscriberStore) GetSubscriberState(ctx context.Context, name string) (SubscriberState, error) {
	return s.db.queryPrimary(ctx, "get subscriber state", func(conn *gorm.DB) (SubscriberState, error) {
		subscriber, err := findOne[subscriberRow](conn.Where("name = ?", name), "subscriber")
		if err != nil {
			return SubscriberState{}, err
		}
		feed, err := findOne[feedRow](conn, "feed")
		return SubscriberState{Cursor: max(subscriber.Cursor, feed.PrunedSequence), PausedUntil: subscriber.PausedUntil}, err
	})
}

// ListDueDeliveries returns up to limit failed deliveries of a subscriber whose retry is due at now.
func (s *SubscriberStore) ListDueDeliveries(
	ctx context.Context, name string, now domain.Timestamp, limit int,
) ([]domain.Delivery, error) {
	return s.db.queryPrimary(ctx, "list due deliveries", func(conn *gorm.DB) ([]domain.Delivery, error) {
		query := conn.Where("follower = ? AND due_at <= ?", name, now).Order("due_at, number").Limit(limit)
		return findAll(query, deliveryRow.toDelivery)
	})
}

// DeliveryResult is the result of some finished deliveries.
type DeliveryResult struct {
	Subscriber  string
	Cursor      int64   // sequence number up to which every first attempt has finished, or 0 for retries
	Redelivered []int64 // sequence numbers of the retries that succeeded
	Failed      []domain.Delivery
	LastError   string
	PausedUntil domain.Timestamp // 0 unless the sink has asked for a pause of all deliveries
}

// SaveDeliveryResult stores the failed deliveries for a retry, deletes the redelivered ones and advances the cursor.
func (s *SubscriberStore) SaveDeliveryResult(ctx context.Context, result DeliveryResult) error {
	return s.db.executeAtomically(ctx, "save delivery result", QueryTimeout, func(conn *gorm.DB) error {
		subscriber, err := findOne[subscriberRow](conn.Clauses(forUpdate).Where("name = ?", result.Subscriber), "subscriber")
		if err != nil {
			return err
		}
		err = s.db.upsertRows(conn, convertAll(result.Failed, newDeliveryRow), []string{"follower", "number"}, "tries", "due_at")
		if err != nil {
			return err
		}
		if len(result.Redelivered) > 0 {
			err := conn.Where("follower = ? AND number IN ?", result.Subscriber, result.Redelivered).Delete(&deliveryRow{}).Error
			if err != nil {
				return err
			}
		}
		subscriber.Cursor = max(subscriber.Cursor, result.Cursor)
		subscriber.LastError = cmp.Or(result.LastError, subscriber.LastError)
		subscriber.PausedUntil = max(subscriber.PausedUntil, result.PausedUntil)
		return conn.Select("passed", "last_error", "paused_until").Updates(&subscriber).Error
	})
}

// ListSubscriberLags returns the lag of each subscriber that has been active since activeSince.
func (s *SubscriberStore) ListSubscriberLags(ctx context.Context, activeSince domain.Timestamp) ([]domain.SubscriberLag, error) {
	if err := s.db.assignSequences(ctx); err != nil {
		return nil, err
	}
	return s.db.queryPrimary(ctx, "list subscriber lags", func(conn *gorm.DB) ([]domain.SubscriberLag, error) {
		var subscribers []subscriberRow
		if err := conn.Where("seen_at >= ?", activeSince).Order("name DESC").Find(&subscribers).Error; err != nil {
			return nil, err
		}
		feed, err := findOne[feedRow](conn, "feed")
		if err != nil {
			return nil, err
		}
		lags := make([]domain.SubscriberLag, len(subscribers))
		for i, subscriber := range subscribers {
			lags[i], err = measureLag(conn, subscriber, feed)
			if err != nil {
				return nil, err
			}
		}
		return lags, nil
	})
}

func measureLag(conn *gorm.DB, subscriber subscriberRow, feed feedRow) (domain.SubscriberLag, error) {
	cursor := max(subscriber.Cursor, feed.PrunedSequence)
	lag := domain.SubscriberLag{Subscriber: subscriber.Name, UnreadCount: max(0, feed.LastSequence-cursor)}
	failed := conn.Model(&deliveryRow{}).Select("COUNT(*), COALESCE(MIN(at), 0)").Where("follower = ?", subscriber.Name).Row()
	if err := failed.Scan(&lag.RetryCount, &lag.OldestEventAt); err != nil {
		return lag, err
	}
	if lag.RetryCount > 0 {
		lag.LastError = subscriber.LastError
		return lag, nil
	}
	err := conn.Model(&eventRow{}).Select("at").Where("last_number > ?", cursor).
		Order("last_number").Limit(1).Scan(&lag.OldestEventAt).Error
	return lag, err
}
