package redisstore

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"seckill/internal/domain"
	"seckill/internal/metrics"
)

// acceptedEntriesCapacity is the buffer size of AcceptedEntries. Entries that overflow it are left to outbox recovery.
const acceptedEntriesCapacity = 16384

// Outbox holds accepted attempts until InventoryStore.ApplyDecisions has stored their results.
type Outbox struct {
	client          *Client
	keys            *keyspace
	clock           *Clock
	acceptedEntries chan domain.OutboxEntry
}

func newOutbox(client *Client, keys *keyspace, clock *Clock) *Outbox {
	acceptedEntries := make(chan domain.OutboxEntry, acceptedEntriesCapacity)
	return &Outbox{client: client, keys: keys, clock: clock, acceptedEntries: acceptedEntries}
}

// AcceptedEntries returns a channel of the entries that this node's reservations create. An entry that the channel
// omits is still in the outbox.
func (o *Outbox) AcceptedEntries() <-chan domain.OutboxEntry { return o.acceptedEntries }

// offerAcceptedEntry sends entry to AcceptedEntries unless its buffer is full.
func (o *Outbox) offerAcceptedEntry(entry domain.OutboxEntry) {
	select {
	case o.acceptedEntries <- entry:
	default:
	}
}

// GetOldestEntryAge returns the age of the oldest entry, or 0 if the outbox is empty.
func (o *Outbox) GetOldestEntryAge(ctx context.Context) (time.Duration, error) {
	now := o.clock.Now()
	streamEntries, err := o.client.readStreams(ctx, o.keys.outboxes, NewStreamCursor(0, now), 1)
	var maxAge time.Duration
	for _, streamEntry := range streamEntries {
		maxAge = max(maxAge, now.Sub(streamEntry.getTimestamp()))
	}
	if err != nil {
		return maxAge, fmt.Errorf("read oldest outbox entries: %w", err)
	}
	return maxAge, nil
}

// ReadEntries returns the next entries of each shard, advances cursor past them, and deletes malformed ones.
// If a Cluster master is unreachable, it returns the entries of the other shards together with the error.
func (o *Outbox) ReadEntries(ctx context.Context, cursor *StreamCursor) ([]domain.OutboxEntry, error) {
	streamEntries, err := o.client.readStreams(ctx, o.keys.outboxes, cursor, maxEntriesPerRead)
	var entries []domain.OutboxEntry
	for _, streamEntry := range streamEntries {
		entry, decodeErr := decodeOutboxEntry(streamEntry)
		if decodeErr != nil {
			slog.Error("deleting malformed outbox entry", "entry", streamEntry.ID, "error", decodeErr)
			metrics.DeadLetters.Inc()
			deleteErr := o.client.redis.XDel(ctx, o.keys.outboxes[streamEntry.shard], streamEntry.ID).Err()
			err = cmp.Or(err, deleteErr)
			continue
		}
		entries = append(entries, entry)
	}
	if err != nil {
		return entries, fmt.Errorf("read outbox entries: %w", err)
	}
	return entries, nil
}

func (o *Outbox) deleteEntries(ctx context.Context, entries []domain.OutboxEntry) error {
	var entryIDsByShard [shardCount][]string
	for _, entry := range entries {
		shard := uint(entry.Shard) % shardCount // entry.Shard comes from a message, and may be out of range
		entryIDsByShard[shard] = append(entryIDsByShard[shard], entry.ID)
	}
	pipeline := o.client.redis.Pipeline()
	for shard, entryIDs := range entryIDsByShard {
		if len(entryIDs) > 0 {
			pipeline.XDel(ctx, o.keys.outboxes[shard], entryIDs...)
		}
	}
	if _, err := pipeline.Exec(ctx); err != nil {
		return fmt.Errorf("delete outbox entries: %w", err)
	}
	return nil
}
