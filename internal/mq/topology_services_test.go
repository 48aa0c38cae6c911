//go:build services

package mq_test

import (
	"crypto/rand"
	"testing"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/mq"
	"seckill/internal/testenv"
)

func waitForMessage(t *testing.T, channel *amqp.Channel, queueName string) (message amqp.Delivery) {
	t.Helper()
	testenv.WaitUntil(t, "a message in "+queueName, func() (isFound bool) {
		var err error
		message, isFound, err = channel.Get(queueName, false)
		require.NoError(t, err)
		return isFound
	})
	return message
}

// requireDeadLetterSurvivesRequeues dead-letters a message, and requeues it more often than RabbitMQ 4 allows by default.
func requireDeadLetterSurvivesRequeues(t *testing.T, channel *amqp.Channel, namespace string) {
	const body = "malformed"
	queuePrefix := "seckill." + namespace
	require.NoError(t, channel.Publish("", queuePrefix+".attempts", true, false, amqp.Publishing{Body: []byte(body)}))
	require.NoError(t, waitForMessage(t, channel, queuePrefix+".attempts").Reject(false))
	for range 50 {
		message := waitForMessage(t, channel, queuePrefix+".parked")
		require.Equal(t, body, string(message.Body))
		require.NoError(t, message.Reject(true))
	}
}

func TestTopology(t *testing.T) {
	server := testenv.StartRabbitMQ(t)
	broker, err := mq.NewBroker([]string{server.URL}, nil)
	require.NoError(t, err)
	declareQueues := func(t *testing.T, namespace string) {
		queue := broker.NewQueue(namespace)
		defer queue.Close()
		require.NoError(t, queue.Ping(t.Context()))
	}

	t.Run("dead letter survives requeues", func(t *testing.T) {
		declareQueues(t, "new")
		requireDeadLetterSurvivesRequeues(t, testenv.OpenChannel(t, server.URL), "new")
	})

	t.Run("dead-letter queue of the first release works with the documented policy", func(t *testing.T) {
		channel := testenv.OpenChannel(t, server.URL)
		_, err := channel.QueueDeclare("seckill.old.parked", true, false, false, false, amqp.Table{"x-queue-type": "quorum"})
		require.NoError(t, err)
		declareQueues(t, "old")
		server.RunControlCommand("set_policy", "seckill-parked", `^seckill\..*\.parked$`, `{"delivery-limit":2147483647}`,
			"--apply-to", "queues")
		requireDeadLetterSurvivesRequeues(t, channel, "old")
	})

	t.Run("existing exchange keeps its alternate exchange", func(t *testing.T) {
		channel := testenv.OpenChannel(t, server.URL)
		arguments := amqp.Table{"alternate-exchange": "amq.fanout"}
		require.NoError(t, channel.ExchangeDeclare("shop", amqp.ExchangeTopic, true, false, false, false, arguments))
		unrouted, err := channel.QueueDeclare("", false, false, true, false, nil)
		require.NoError(t, err)
		require.NoError(t, channel.QueueBind(unrouted.Name, "", "amq.fanout", false, nil))

		exchange, err := broker.DeclareExchange(t.Context(), "shop")
		require.NoError(t, err)
		defer exchange.Close()
		delivery := domain.Delivery{EventID: rand.Text(), Type: "order.paid"}
		exchange.Deliver(t.Context(), []domain.Delivery{delivery}, func(_ domain.Delivery, err error) { assert.NoError(t, err) })

		assert.Equal(t, delivery.EventID, waitForMessage(t, channel, unrouted.Name).MessageId)
	})
}
