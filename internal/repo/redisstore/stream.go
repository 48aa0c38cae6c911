package redisstore

import (
	"context"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"seckill/internal/domain"
)

// maxEntriesPerRead bounds the entries that one read returns from each stream.
const maxEntriesPerRead = 250

// streamEntry is an entry of the outbox or the journal of a shard.
type streamEntry struct {
	redis.XMessage
	shard int
}

// getField returns the value of the field name, or "" if the entry lacks it.
func (e streamEntry) getField(name string) string {
	value, _ := e.Values[name].(string)
	return value
}

// getTimestamp returns the Redis time at which the entry was added.
func (e streamEntry) getTimestamp() domain.Timestamp {
	milliseconds, _, _ := strings.Cut(e.ID, "-")
	return domain.Timestamp(parseInt(milliseconds))
}

// StreamCursor is a position in the stream of each shard, and the time at which reading ends.
type StreamCursor struct {
	starts  [shardCount]string // the start argument of XRANGE
	through domain.Timestamp
}

// NewStreamCursor returns a cursor over the entries that were added after the time after, and at or before through.
func NewStreamCursor(after, through domain.Timestamp) *StreamCursor {
	cursor := &StreamCursor{through: through}
	for shard := range cursor.starts {
		cursor.starts[shard] = strconv.FormatInt(int64(after)+1, 10)
	}
	return cursor
}

// readStreams returns the next maxCount entries of each stream, and advances cursor past them. If a stream cannot be
// read, it returns the entries of the others together with the error.
func (c *Client) readStreams(
	ctx context.Context, streamKeys [shardCount]string, cursor *StreamCursor, maxCount int64,
) ([]streamEntry, error) {
	var commands [shardCount]*redis.XMessageSliceCmd
	pipeline := c.redis.Pipeline()
	for shard, key := range streamKeys {
		commands[shard] = pipeline.XRangeN(ctx, key, cursor.starts[shard], strconv.FormatInt(int64(cursor.through), 10), maxCount)
	}
	_, err := pipeline.Exec(ctx)
	var entries []streamEntry
	for shard, command := range commands {
		for _, message := range command.Val() {
			entries = append(entries, streamEntry{XMessage: message, shard: shard})
			cursor.starts[shard] = "(" + message.ID
		}
	}
	return entries, err
}
