package redisstore

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"seckill/internal/domain"
)

// ResultChannel broadcasts the results of each decided batch to the other nodes, by Redis Pub/Sub. Delivery is at most
// once, so a receiver needs another way to learn a result.
//
// A message is the sender's id, then for each attempt its 16-byte id, the length of its reason in one byte, and the reason.
type ResultChannel struct {
	client   *Client
	name     string
	senderID string
}

const attemptIDSize = len(domain.AttemptID{})

func newResultChannel(client *Client, keys *keyspace) *ResultChannel {
	return &ResultChannel{client: client, name: keys.prefix + "results", senderID: rand.Text()}
}

// PublishResults sends the results of decisions to every other node.
func (c *ResultChannel) PublishResults(ctx context.Context, decisions []domain.Decision) error {
	message := make([]byte, 0, len(c.senderID)+len(decisions)*(attemptIDSize+1))
	message = append(message, c.senderID...)
	for _, decision := range decisions {
		message = append(message, decision.ID[:]...)
		message = append(message, byte(len(decision.Reason)))
		message = append(message, decision.Reason...)
	}
	if err := c.client.redis.Publish(ctx, c.name, message).Err(); err != nil {
		return fmt.Errorf("publish %d results: %w", len(decisions), err)
	}
	return nil
}

// ReceiveResults calls handle with the decisions that other nodes publish, until ctx ends or a message is malformed. Only
// their ID and Reason are set. The subscription reconnects by itself.
func (c *ResultChannel) ReceiveResults(ctx context.Context, handle func([]domain.Decision)) error {
	subscription := c.client.redis.Subscribe(ctx, c.name)
	defer func() { _ = subscription.Close() }()
	// The first reply confirms the subscription, or reports that an ACL denies it.
	if _, err := subscription.ReceiveTimeout(ctx, callTimeout); err != nil {
		return fmt.Errorf("subscribe to results: %w", err)
	}
	messages := subscription.Channel()
	for {
		select {
		case <-ctx.Done():
			return nil
		case message, isOpen := <-messages:
			if !isOpen {
				return errors.New("receive results: the subscription was closed")
			}
			if strings.HasPrefix(message.Payload, c.senderID) {
				continue
			}
			decisions, err := decodeResults(message.Payload[min(len(c.senderID), len(message.Payload)):])
			if err != nil {
				return err
			}
			handle(decisions)
		}
	}
}

func decodeResults(records string) (decisions []domain.Decision, err error) {
	const reasonOffset = attemptIDSize + 1
	for len(records) > 0 {
		if len(records) < reasonOffset || len(records) < reasonOffset+int(records[attemptIDSize]) {
			return nil, fmt.Errorf("receive results: record %d is truncated", len(decisions))
		}
		end := reasonOffset + int(records[attemptIDSize])
		decisions = append(decisions, domain.Decision{
			ID: domain.AttemptID([]byte(records[:attemptIDSize])), Reason: domain.ErrorCode(records[reasonOffset:end]),
		})
		records = records[end:]
	}
	return decisions, nil
}
