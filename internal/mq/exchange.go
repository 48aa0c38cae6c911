package mq

import (
	"cmp"
	"context"
	"fmt"

	amqp "github.com/rabbitmq/amqp091-go"

	"seckill/internal/domain"
)

// Exchange is a topic exchange to which external systems bind their queues. The routing key is the event type.
type Exchange struct {
	name      string
	publisher *session
}

// DeclareExchange connects and declares a durable topic exchange, unless an exchange of that name exists. The Exchange
// is usable even with an error: each Deliver connects and declares it again as needed.
func (b *Broker) DeclareExchange(ctx context.Context, name string) (*Exchange, error) {
	exchange := &Exchange{name: name}
	exchange.publisher = b.newSession(exchange.setUpPublisher)
	return exchange, exchange.publisher.withChannel(ctx, func(*amqp.Channel) error { return nil })
}

func (e *Exchange) setUpPublisher(conn *channelConn) error {
	const durable, autoDelete, internal = true, false, false
	declarePassive := func(channel *amqp.Channel) error {
		return channel.ExchangeDeclarePassive(e.name, amqp.ExchangeTopic, durable, autoDelete, internal, noWait, nil)
	}
	declare := func(channel *amqp.Channel) error {
		return channel.ExchangeDeclare(e.name, amqp.ExchangeTopic, durable, autoDelete, internal, noWait, nil)
	}
	if err := conn.declareIfAbsent(declarePassive, declare); err != nil {
		return fmt.Errorf("declare exchange %s: %w", e.name, err)
	}
	return conn.channel.Confirm(noWait)
}

// Deliver publishes deliveries in order, and calls report for each before it returns. An event that matches no binding
// has no consumer, so it counts as delivered.
func (e *Exchange) Deliver(ctx context.Context, deliveries []domain.Delivery, report func(domain.Delivery, error)) {
	confirmed := make([]bool, len(deliveries))
	err := e.publisher.withChannel(ctx, func(channel *amqp.Channel) error {
		confirmations := make([]*amqp.DeferredConfirmation, len(deliveries))
		for i, delivery := range deliveries {
			confirmation, err := e.publishEvent(channel, delivery)
			if err != nil {
				return fmt.Errorf("publish to exchange %s: %w", e.name, err)
			}
			confirmations[i] = confirmation
		}
		for i, confirmation := range confirmations {
			confirmed[i] = confirmation.Wait()
		}
		return nil
	})
	for i, delivery := range deliveries {
		if confirmed[i] {
			report(delivery, nil)
		} else {
			report(delivery, cmp.Or(err, errUnconfirmed))
		}
	}
}

func (e *Exchange) publishEvent(channel *amqp.Channel, delivery domain.Delivery) (*amqp.DeferredConfirmation, error) {
	const mandatory, immediate = false, false
	return channel.PublishWithDeferredConfirm(e.name, delivery.Type, mandatory, immediate, amqp.Publishing{
		MessageId: delivery.EventID, Type: delivery.Type, Timestamp: delivery.OccurredAt.Time(),
		ContentType: "application/json", DeliveryMode: amqp.Persistent, Body: delivery.Body,
	})
}

// Close closes the connection of the exchange.
func (e *Exchange) Close() error {
	e.publisher.close()
	return nil
}
