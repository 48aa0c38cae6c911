//go:build faultinjection

package faultinjection

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

// Suffixes of a deployment's queue names.
const (
	attemptQueue    = "attempts"
	deadLetterQueue = "parked"
)

func startDeploymentOnRabbitMQ(t *testing.T, urls ...string) *deployment {
	stores := testenv.NewServiceStores(t)
	stores.AMQP = strings.Join(urls, ",")
	return startDeployment(t, stores, nil)
}

func (d *deployment) getQueueName(suffix string) string {
	return "seckill." + d.stores.ReadNamespace(d.t) + "." + suffix
}

// countReadyMessages counts the messages in a queue that have not been delivered to a consumer.
func (d *deployment) countReadyMessages(queueSuffix string) int {
	channel := testenv.OpenChannel(d.t, d.stores.AMQP)
	defer channel.Close()
	queue, err := channel.QueueDeclarePassive(d.getQueueName(queueSuffix), true, false, false, false, nil)
	require.NoError(d.t, err)
	return queue.Messages
}

func TestRabbitMQ_RecoversFromFaults(t *testing.T) {
	server := testenv.StartRabbitMQ(t)

	t.Run("queue purged", func(t *testing.T) {
		d := startDeploymentOnRabbitMQ(t, server.URL)
		d.runSale(func(s *saleRun) {
			// A purge does not remove unacknowledged messages, so the consumer is killed first.
			s.worker.Kill()
			s.createBacklog()
			waitForCount(t, "ready messages", 1, func() int { return s.countReadyMessages(attemptQueue) })
			purgedCount, err := testenv.OpenChannel(t, server.URL).QueuePurge(s.getQueueName(attemptQueue), false)
			require.NoError(t, err)
			require.Positive(t, purgedCount)
			s.worker.Launch()
			s.requireRecovery()
		})
	})

	t.Run("queue deleted", func(t *testing.T) {
		d := startDeploymentOnRabbitMQ(t, server.URL)
		d.runSale(func(s *saleRun) {
			s.injectDuringWrite(func() {
				_, err := testenv.OpenChannel(t, server.URL).QueueDelete(s.getQueueName(attemptQueue), false, false, false)
				require.NoError(t, err)
			})
			s.requireRecovery()
		})
	})

	t.Run("malformed messages", func(t *testing.T) {
		malformedBodies := []string{"", "not JSON", `{"a": [`, `[{"attempts": 7}]`}
		d := startDeploymentOnRabbitMQ(t, server.URL)
		s := d.runSale(func(s *saleRun) {
			s.injectDuringWrite(func() {
				channel := testenv.OpenChannel(t, server.URL)
				for _, body := range malformedBodies {
					message := amqp.Publishing{Body: []byte(body)}
					require.NoError(t, channel.Publish("", s.getQueueName(attemptQueue), true, false, message))
				}
			})
			s.requireRecovery()
		})
		waitForCount(t, "dead-lettered messages", len(malformedBodies), func() int { return s.countReadyMessages(deadLetterQueue) })
		assert.Equal(t, len(malformedBodies), s.countReadyMessages(deadLetterQueue))
	})

	t.Run("duplicate delivery", func(t *testing.T) {
		// The API nodes publish to one broker and the worker consumes from another. The test forwards each message twice.
		d := newDeployment(t, testenv.NewServiceStores(t), nil)
		binary := testenv.BuildBinary(t)
		workerSettings := testenv.Settings{"SECKILL_AMQP_URL": server.URL}
		startNodes(d.addNode(binary, "api", nil), d.addNode(binary, "api", nil), d.addNode(binary, "worker", workerSettings))
		queueName := d.getQueueName(attemptQueue)
		destination := testenv.OpenChannel(t, server.URL)
		deliveries, err := testenv.OpenChannel(t, d.stores.AMQP).Consume(queueName, "", true, false, false, false, nil)
		require.NoError(t, err)
		var duplicateCount atomic.Int64
		go func() {
			for delivery := range deliveries {
				message := amqp.Publishing{ContentType: delivery.ContentType, Headers: delivery.Headers, Body: delivery.Body}
				publishMessage := func() error { return destination.Publish("", queueName, true, false, message) }
				_ = publishMessage()
				// A duplicate arrives alternately in the batch of the original, and after that batch is committed.
				delay := time.Duration(duplicateCount.Load()%2) * 300 * time.Millisecond
				time.AfterFunc(delay, func() {
					err := publishMessage()
					if err == nil {
						duplicateCount.Add(1)
					}
				})
			}
		}()
		d.runSale((*saleRun).requireRecovery)
		assert.Positive(t, duplicateCount.Load())
		t.Logf("%d messages were duplicated", duplicateCount.Load())
	})

	t.Run("memory alarm", func(t *testing.T) {
		d := startDeploymentOnRabbitMQ(t, server.URL)
		d.runSale(func(s *saleRun) {
			server.RunControlCommand("set_vm_memory_high_watermark", "absolute", "1MB")
			testenv.WaitUntil(t, "a purchase decided by outbox recovery", func() bool {
				latency := s.requirePurchase(s.baseURLs[0])
				return latency >= outboxRecoveryAge/2
			})
			require.Contains(t, server.RunControlCommand("list_connections", "state"), "blocked")
			s.requirePurchase(s.baseURLs[1])
			server.RunControlCommand("set_vm_memory_high_watermark", "0.4")
			s.requireRecovery()
		})
	})

	t.Run("killed", func(t *testing.T) {
		server := testenv.StartRabbitMQ(t)
		d := startDeploymentOnRabbitMQ(t, server.URL)
		d.runSale(func(s *saleRun) {
			s.injectDuringWrite(server.Kill)
			s.requireDegradedService()
			s.requirePurchase(s.baseURLs[0])
			server.Restart()
			s.requireRecovery()
		})
	})
}

func TestRabbitMQ_ToleratesClusterNodeFailure(t *testing.T) {
	nodes := testenv.StartRabbitMQCluster(t)
	d := startDeploymentOnRabbitMQ(t, nodes[0].URL, nodes[1].URL, nodes[2].URL)
	d.runSale(func(s *saleRun) {
		// Killing each node in sequence covers the queue's leader and every node that the server is connected to.
		for _, node := range nodes {
			s.injectDuringWrite(node.Kill)
			s.requireRecovery()
			node.Restart()
		}
	})
}
