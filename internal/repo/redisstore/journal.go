package redisstore

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"seckill/internal/domain"
)

// ReadJournal returns the oldest journal entries that were added at or before through, as one chunk per sale, and deletes
// malformed ones. If a Cluster master is unreachable, it returns the chunks of the other shards together with the error.
func (s *WaitingRoomStore) ReadJournal(ctx context.Context, through domain.Timestamp) ([]domain.JournalChunk, error) {
	entries, err := s.client.readStreams(ctx, s.keys.journals, NewStreamCursor(0, through), maxEntriesPerRead)
	var chunks []domain.JournalChunk
	chunkIndexes := map[domain.ID]int{}
	for _, entry := range entries {
		saleID, parseErr := domain.ParseID(entry.getField("sale"))
		if parseErr != nil {
			slog.Error("deleting journal entry with a malformed sale id", "entry", entry.ID)
			deleteErr := s.client.redis.XDel(ctx, s.keys.journals[entry.shard], entry.ID).Err()
			err = cmp.Or(err, deleteErr)
			continue
		}
		if _, exists := chunkIndexes[saleID]; !exists {
			chunkIndexes[saleID] = len(chunks)
			chunks = append(chunks, domain.JournalChunk{SaleID: saleID})
		}
		chunk := &chunks[chunkIndexes[saleID]]
		chunk.EntryIDs = append(chunk.EntryIDs, entry.ID)
		chunk.Records = append(chunk.Records, entry.getField("records")...)
		chunk.Records = append(chunk.Records, ' ')
	}
	if err != nil {
		return chunks, fmt.Errorf("read waiting-room journal: %w", err)
	}
	return chunks, nil
}

// TrimJournal deletes the journal entries of chunks, which must have been stored in the database.
func (s *WaitingRoomStore) TrimJournal(ctx context.Context, chunks []domain.JournalChunk) error {
	pipeline := s.client.redis.Pipeline()
	for _, chunk := range chunks {
		pipeline.XDel(ctx, s.keys.journals[getSaleShard(chunk.SaleID)], chunk.EntryIDs...)
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return fmt.Errorf("trim waiting-room journal: %w", err)
	}
	return nil
}

// A waiting room that was stored without a queue log has journal records of the form '<state><member key>'. Those with
// the state "w" are its joins, and end with a score.
const (
	unrankedKeyEnd = 15
	// firstLateScore is above every lottery score. A join after the start has it plus its arrival number.
	firstLateScore = 2_000_000_000_000
)

// Journal is the decoded journal of one waiting room. Its zero value is empty.
type Journal struct {
	// Entries holds the state changes in order. The Rank of one that was stored without a queue log is 0.
	Entries []domain.QueueEntry

	scoresByMemberKey map[string]int64
}

// AppendChunk decodes chunk and adds its records.
func (j *Journal) AppendChunk(chunk domain.JournalChunk) error {
	for record := range strings.FieldsSeq(string(chunk.Records)) {
		if fields := strings.Split(record, ":"); len(fields) == 3 {
			state, memberKey, rank := domain.EntryState(fields[0]), fields[1], parseInt(fields[2])
			j.Entries = append(j.Entries, domain.QueueEntry{Rank: rank, State: state, MemberKey: memberKey})
			continue
		}
		if len(record) < unrankedKeyEnd {
			return fmt.Errorf("decode journal of sale %s: malformed record %q", chunk.SaleID, record)
		}
		j.appendUnrankedRecord(domain.EntryState(record[:1]), record[1:unrankedKeyEnd], parseInt(record[unrankedKeyEnd:]))
	}
	return nil
}

func (j *Journal) appendUnrankedRecord(state domain.EntryState, memberKey string, score int64) {
	if state != domain.EntryStateWaiting {
		j.Entries = append(j.Entries, domain.QueueEntry{State: state, MemberKey: memberKey})
		return
	}
	if j.scoresByMemberKey == nil {
		j.scoresByMemberKey = map[string]int64{}
	}
	if _, exists := j.scoresByMemberKey[memberKey]; !exists {
		j.scoresByMemberKey[memberKey] = score
	}
}

// GetTruncatedHash returns a hash by which a domain.QueueIndex finds the buyer of an entry whose Rank is 0.
func (j *Journal) GetTruncatedHash(memberKey string) (domain.LotteryHash, error) {
	score := j.scoresByMemberKey[memberKey]
	if score >= firstLateScore {
		score = 0
	}
	return domain.NewTruncatedHash(score, memberKey)
}

// ListJoins returns the joins in the journal as the records of a queue log that gives the same order.
func (j *Journal) ListJoins() (records []domain.QueueRecord, joinedCount int64, err error) {
	memberKeys := slices.SortedFunc(maps.Keys(j.scoresByMemberKey), func(a, b string) int {
		return cmp.Or(cmp.Compare(j.scoresByMemberKey[a], j.scoresByMemberKey[b]), cmp.Compare(a, b))
	})
	isSealed := false
	for _, memberKey := range memberKeys {
		if !isSealed && j.scoresByMemberKey[memberKey] >= firstLateScore {
			isSealed = true
			records = append(records, domain.QueueRecord{Kind: domain.QueueRecordSeal})
		}
		hash, err := j.GetTruncatedHash(memberKey)
		if err != nil {
			return nil, 0, err
		}
		records = append(records, domain.QueueRecord{Kind: domain.QueueRecordJoin, Hash: hash})
	}
	return records, int64(len(memberKeys)), nil
}
