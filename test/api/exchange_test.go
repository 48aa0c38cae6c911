//go:build services

package api_test

import (
	"crypto/rand"
	"encoding/json/v2"
	"sync"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
	"seckill/internal/testenv/faultproxy"
)

// An exchangeConsumer simulates an external service with its own connection to the event exchange.
type exchangeConsumer struct {
	channel  *amqp.Channel
	exchange string
}

func (c exchangeConsumer) bindQueue(t *testing.T, routingKey string, arguments amqp.Table) string {
	queue, err := c.channel.QueueDeclare("", false, false, true, false, arguments)
	require.NoError(t, err)
	require.NoError(t, c.channel.QueueBind(queue.Name, routingKey, c.exchange, false, nil))
	return queue.Name
}

// consumeEvents records the events that match routingKey until the test ends.
func (c exchangeConsumer) consumeEvents(t *testing.T, routingKey string) *eventRecorder {
	queueName := c.bindQueue(t, routingKey, nil)
	messages, err := c.channel.ConsumeWithContext(t.Context(), queueName, "", true, true, false, false, nil)
	require.NoError(t, err)
	recorder := new(eventRecorder)
	var reader sync.WaitGroup
	t.Cleanup(reader.Wait)
	reader.Go(func() {
		for message := range messages {
			var event api.Event
			assert.NoError(t, json.Unmarshal(message.Body, &event))
			assert.Equal(t, event.ID, message.MessageId)
			assert.Equal(t, string(event.Type), message.RoutingKey)
			assert.Equal(t, amqp.Persistent, message.DeliveryMode)
			recorder.recordEvent(event)
		}
	})
	return recorder
}

func TestEventExchange(t *testing.T) {
	t.Parallel()
	stores := testenv.NewServiceStores(t)
	consumer := exchangeConsumer{channel: testenv.OpenChannel(t, stores.AMQP), exchange: "shop." + rand.Text()}
	brokerProxy := faultproxy.NewProxy(t, stores.AMQP)
	stores.AMQP = brokerProxy.Address
	f := startAPIFixture(t, stores, testenv.Settings{"SECKILL_EVENT_EXCHANGE": consumer.exchange})
	allEvents := consumer.consumeEvents(t, "order.*")
	paidEvents := consumer.consumeEvents(t, "order.paid")
	sale := f.CreateSale(10, nil)

	f.runSequential("each queue receives only its bound event types", func(t *testing.T, f apiFixture) {
		order := f.createOrder(sale.ID)
		order.recordPayment("p-1")
		events := f.listOrderEvents(order)
		assert.Equal(t, events[0], allEvents.waitForEvent(t, order.ID, "order.created"))
		assert.Equal(t, events[1], paidEvents.waitForEvent(t, order.ID, "order.paid"))
		_, isMisrouted := paidEvents.findEvent(order.ID, "order.created")
		assert.False(t, isMisrouted)
	})

	f.runSequential("event rejected by a queue does not block later events", func(t *testing.T, f apiFixture) {
		fullQueue := consumer.bindQueue(t, "order.cancelled", amqp.Table{"x-max-length": 0, "x-overflow": "reject-publish"})
		f.createOrder(sale.ID).cancelOrder()
		assert.Positive(t, f.waitForRetryCount(1).LagSeconds)

		laterOrder := f.createOrder(sale.ID)
		laterOrder.recordPayment("p-2")
		paidEvents.waitForEvent(t, laterOrder.ID, "order.paid")
		f.waitForRetryCount(1)

		_, err := consumer.channel.QueueDelete(fullQueue, false, false, false)
		require.NoError(t, err)
		assert.Equal(t, api.Subscriber{Name: "exchange"}, f.waitForRetryCount(0))
	})

	f.runSequential("event is delivered after a broker outage", func(t *testing.T, f apiFixture) {
		order := f.createOrder(sale.ID)
		f.waitForRetryCount(0)
		brokerProxy.DropReplies()
		order.recordPayment("p-3")
		assert.NotEmpty(t, f.waitForRetryCount(1).LastError)

		// A queue that is bound after the failed delivery can receive the event only from a retry.
		retriedEvents := consumer.consumeEvents(t, "order.paid")
		brokerProxy.RemoveToxics()
		retriedEvents.waitForEvent(t, order.ID, "order.paid")
		f.waitForRetryCount(0)
	})
}
