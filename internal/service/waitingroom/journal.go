package waitingroom

import (
	"context"

	"seckill/internal/domain"
	"seckill/internal/repo/redisstore"
)

// FlushJournal moves the journal entries that Redis holds at the time of the call to SQL.
func (s *Service) FlushJournal(ctx context.Context) error {
	through := s.Clock.NowUpperBound()
	for {
		chunks, err := s.Fronts.ReadJournal(ctx, through)
		if len(chunks) == 0 {
			return err
		}
		for _, chunk := range chunks {
			if err := s.Logs.AppendJournalChunk(ctx, chunk); err != nil {
				return err
			}
		}
		if err := s.Fronts.TrimJournal(ctx, chunks); err != nil {
			return err
		}
	}
}

// readJournal returns the journal of a sale, including the part that only Redis had.
func (s *Service) readJournal(ctx context.Context, saleID domain.ID) (*redisstore.Journal, error) {
	if err := s.FlushJournal(ctx); err != nil {
		return nil, err
	}
	journal := new(redisstore.Journal)
	return journal, s.Logs.ForEachJournalChunk(ctx, saleID, journal.AppendChunk)
}

// RestoreFront restores the front of a sale's waiting room in Redis. orderCounts holds the number of orders of each buyer
// who has any.
func (s *Service) RestoreFront(ctx context.Context, sale *domain.Sale, orderCounts map[string]int) error {
	if !sale.HasStarted(s.Clock.NowUpperBound()) {
		return nil
	}
	journal, err := s.readJournal(ctx, sale.ID)
	if err != nil {
		return err
	}
	r := s.getRoom(sale.ID)
	if err := r.readLog(); err != nil {
		return err
	}
	if err := r.sealIfStarted(); err != nil {
		return err
	}
	entriesByRank, err := r.replayJournal(journal)
	if err != nil {
		return err
	}
	for buyerID, orderCount := range orderCounts {
		hash := sale.ComputeLotteryHash(buyerID)
		// An admission allows one order, and the order of a retry is the buyer's second.
		if member := r.index.FindMember(hash); member.IsActive && (!member.IsRetry || orderCount > 1) {
			entriesByRank[member.Rank] = domain.QueueEntry{State: domain.EntryStateConsumed, MemberKey: hash.MemberKey()}
		}
	}
	return s.Fronts.RestoreEntries(ctx, sale.ID, r.listEntriesByRank(entriesByRank))
}

// replayJournal returns the last state of each rank in journal. A chunk can be stored twice, so a miss is final.
func (r *room) replayJournal(journal *redisstore.Journal) (map[int64]domain.QueueEntry, error) {
	entriesByRank := map[int64]domain.QueueEntry{}
	for _, entry := range journal.Entries {
		if entry.Rank == 0 {
			hash, err := journal.GetTruncatedHash(entry.MemberKey)
			if err != nil {
				return nil, err
			}
			entry.Rank = r.index.FindFirstRank(hash)
		}
		if entriesByRank[entry.Rank].State != domain.EntryStateMissed {
			entriesByRank[entry.Rank] = entry
		}
	}
	return entriesByRank, nil
}

// listEntriesByRank returns an entry for every rank up to the highest in entriesByRank, and for the lookahead after it.
func (r *room) listEntriesByRank(entriesByRank map[int64]domain.QueueEntry) []domain.QueueEntry {
	var lastRank int64
	for rank := range entriesByRank {
		lastRank = max(lastRank, rank)
	}
	entries := make([]domain.QueueEntry, min(lastRank+domain.QueueLookahead, r.index.GetPosition().RankCount))
	for i := range entries {
		rank := int64(i) + 1
		entry, found := entriesByRank[rank]
		if state, isVacated := r.index.FindVacatedState(rank); isVacated {
			entry = domain.QueueEntry{State: state}
		} else if !found || entry.State == domain.EntryStateWaiting {
			entry = domain.QueueEntry{State: domain.EntryStateWaiting}
		}
		entry.Rank = rank
		entries[i] = entry
	}
	return entries
}
