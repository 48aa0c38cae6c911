package app

import (
	"context"
	"sync/atomic"

	"seckill/internal/metrics"
)

// The public name of each store: its key in /readyz and its label in seckill_store_up.
const (
	storeLabelDatabase = "ledger"
	storeLabelRedis    = "redis"
	storeLabelRabbitMQ = "rabbitmq"
)

// healthCheck caches whether a store responds, so that /readyz answers from memory.
type healthCheck struct {
	storeLabel string
	ping       func(context.Context) error
	isDown     atomic.Bool
}

func (c *healthCheck) checkStore(ctx context.Context) error {
	err := c.ping(ctx)
	c.isDown.Store(err != nil)
	if err != nil {
		metrics.StoreUp.WithLabelValues(c.storeLabel).Set(0)
		return err
	}
	metrics.StoreUp.WithLabelValues(c.storeLabel).Set(1)
	return nil
}

type healthChecks []*healthCheck

func (h *healthChecks) addCheck(storeLabel string, ping func(context.Context) error) {
	*h = append(*h, &healthCheck{storeLabel: storeLabel, ping: ping})
}

// getStoreHealth returns, by store label, whether the last check passed.
func (h *healthChecks) getStoreHealth() map[string]bool {
	isUp := map[string]bool{}
	for _, check := range *h {
		isUp[check.storeLabel] = !check.isDown.Load()
	}
	return isUp
}
