package redisstore

import (
	"context"
	"fmt"
	"strings"

	"github.com/redis/go-redis/v9"

	"seckill/internal/domain"
)

// detectSlotEnforcement reports whether the endpoint rejects a script whose keys are in different hash slots. The URL
// scheme does not tell: a sharding proxy and a Cluster with one master both accept a standalone client.
func (c *Client) detectSlotEnforcement(ctx context.Context, keys *keyspace) (bool, error) {
	if _, isCluster := c.redis.(*redis.ClusterClient); isCluster {
		return true, nil
	}
	err := c.redis.Eval(ctx, "return 1", keys.outboxes[:]).Err()
	if err == nil {
		return false, nil
	}
	// Redis replies with CROSSSLOT, and proxies have their own wording.
	if isErrorReply(err) && strings.Contains(strings.ToLower(err.Error()), "slot") {
		return true, nil
	}
	return false, fmt.Errorf("run a Redis script with keys in several hash slots: %w", err)
}

// pingShards returns an error unless the master of every shard of keys replies.
func (c *Client) pingShards(ctx context.Context, keys *keyspace) error {
	pipeline := c.redis.Pipeline()
	if c.enforcesSlots {
		// A replaced master stays in the Cluster's node list, so address the current master of each shard by key.
		for _, key := range keys.outboxes {
			pipeline.Exists(ctx, key)
		}
	} else {
		pipeline.Ping(ctx)
	}
	_, err := pipeline.Exec(ctx)
	if _, isMoved := redis.IsMovedError(err); isMoved {
		return fmt.Errorf("the server is a Redis Cluster node, so the scheme must be redis+cluster or rediss+cluster: %w", err)
	}
	if err != nil {
		return fmt.Errorf("ping Redis: %w", err)
	}
	return nil
}

// getSalePartition returns the partition of the requests for saleID. Requests of one partition can share a script call.
// If the keys of a call must share a hash slot, each shard is a partition; otherwise there is only one.
func (c *Client) getSalePartition(saleID domain.ID) int {
	if c.enforcesSlots {
		return getSaleShard(saleID)
	}
	return 0
}
