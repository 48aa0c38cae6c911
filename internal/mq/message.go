package mq

import (
	"encoding/json/v2"
	"fmt"

	"seckill/internal/domain"
)

// entryJSON is an element of the JSON array that forms a message body. Nodes of different releases share a queue
// during a rolling upgrade, so member names must not change and unknown members are ignored.
type entryJSON struct {
	Shard    int           `json:"outbox"`
	ID       string        `json:"entry"`
	Attempts []attemptJSON `json:"attempts"`
}

type attemptJSON struct {
	ID        string `json:"id"` // 32 hexadecimal digits
	SaleID    int64  `json:"sale"`
	BuyerID   string `json:"buyer"`
	ItemIndex int    `json:"item"`
	Quantity  int64  `json:"quantity"`
	Channel   string `json:"channel"`
}

func encodeMessage(entries []domain.OutboxEntry) ([]byte, error) {
	message := make([]entryJSON, len(entries))
	for i, entry := range entries {
		message[i] = newEntryJSON(entry)
	}
	body, err := json.Marshal(message)
	if err != nil {
		return nil, fmt.Errorf("encode message: %w", err)
	}
	return body, nil
}

// decodeMessage returns the entries in body, or an error if any of them is malformed.
func decodeMessage(body []byte) ([]domain.OutboxEntry, error) {
	var message []entryJSON
	if err := json.Unmarshal(body, &message); err != nil {
		return nil, fmt.Errorf("decode message: %w", err)
	}
	entries := make([]domain.OutboxEntry, len(message))
	for i, encoded := range message {
		entry, err := encoded.toDomain()
		if err != nil {
			return nil, fmt.Errorf("decode entry %d of message: %w", i, err)
		}
		entries[i] = entry
	}
	return entries, nil
}

func newEntryJSON(entry domain.OutboxEntry) entryJSON {
	attempts := make([]attemptJSON, len(entry.Attempts))
	for i, attempt := range entry.Attempts {
		attempts[i] = attemptJSON{
			ID: attempt.ID.Hex(), SaleID: int64(attempt.SaleID), BuyerID: attempt.BuyerID,
			ItemIndex: attempt.ItemIndex, Quantity: attempt.Quantity, Channel: string(attempt.Channel),
		}
	}
	return entryJSON{Shard: entry.Shard, ID: entry.ID, Attempts: attempts}
}

func (e entryJSON) toDomain() (domain.OutboxEntry, error) {
	entry := domain.OutboxEntry{Shard: e.Shard, ID: e.ID, Attempts: make([]domain.Attempt, len(e.Attempts))}
	for i, attempt := range e.Attempts {
		id, err := domain.ParseAttemptID(attempt.ID)
		if err != nil {
			return domain.OutboxEntry{}, fmt.Errorf("parse id of attempt %d: %w", i, err)
		}
		entry.Attempts[i] = domain.Attempt{
			ID: id, SaleID: domain.ID(attempt.SaleID), BuyerID: attempt.BuyerID,
			ItemIndex: attempt.ItemIndex, Quantity: attempt.Quantity, Channel: domain.Channel(attempt.Channel),
		}
	}
	return entry, entry.Validate()
}
