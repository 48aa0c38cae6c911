package sqlstore

import (
	"context"

	"gorm.io/gorm"

	"seckill/internal/domain"
)

type journalChunkRow struct {
	ID      int64     `gorm:"column:id;primaryKey"`
	SaleID  domain.ID `gorm:"column:sale_id"`
	Records []byte    `gorm:"column:records"`
}

func (journalChunkRow) TableName() string { return "line_chunks" }

// WaitingRoomStore stores each waiting room's queue log, and the journal from which its front is rebuilt after a loss
// of Redis.
type WaitingRoomStore struct{ db *DB }

// AppendJournalChunk stores chunk. It does nothing if the sale is finalised.
func (s *WaitingRoomStore) AppendJournalChunk(ctx context.Context, chunk domain.JournalChunk) error {
	return s.db.executeAtomically(ctx, "append journal chunk", batchTimeout, func(conn *gorm.DB) error {
		var sales []saleRow
		err := conn.Clauses(forUpdate).Select("id").Where("id = ? AND retired_at = 0", chunk.SaleID).Find(&sales).Error
		if err != nil || len(sales) == 0 {
			return err
		}
		return conn.Create(&journalChunkRow{SaleID: chunk.SaleID, Records: chunk.Records}).Error
	})
}

const journalChunksPerPage = 16

// ForEachJournalChunk calls visit with each chunk of a sale's journal, in the order of storage.
func (s *WaitingRoomStore) ForEachJournalChunk(ctx context.Context, saleID domain.ID, visit func(domain.JournalChunk) error) error {
	var afterID int64
	for {
		rows, err := s.db.queryPrimary(ctx, "list journal chunks", func(conn *gorm.DB) (rows []journalChunkRow, err error) {
			err = conn.Where("sale_id = ? AND id > ?", saleID, afterID).Order("id").Limit(journalChunksPerPage).Find(&rows).Error
			return rows, err
		})
		if err != nil || len(rows) == 0 {
			return err
		}
		for _, row := range rows {
			if err := visit(domain.JournalChunk{SaleID: saleID, Records: row.Records}); err != nil {
				return err
			}
			afterID = row.ID
		}
	}
}

// DeleteJournal deletes the journal of a finalised sale.
func (s *WaitingRoomStore) DeleteJournal(ctx context.Context, saleID domain.ID) error {
	return s.db.deleteInChunks(ctx, "line_chunks", "id", "sale_id = ?", saleID)
}
