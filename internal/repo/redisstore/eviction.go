package redisstore

import (
	"context"
	"errors"
	"fmt"

	"github.com/redis/go-redis/v9"
)

const noEvictionPolicy = "noeviction"

// ErrEvictionPolicyUnknown means that a master does not reveal its maxmemory-policy.
var ErrEvictionPolicyUnknown = errors.New("neither INFO memory nor CONFIG GET returns maxmemory-policy")

// memoryConfig holds the values of maxmemory and maxmemory-policy. A value that the server omits is empty.
type memoryConfig struct{ limit, policy string }

// CheckEvictionPolicy returns an error if any master would evict sale state on reaching maxmemory. assumedPolicy applies
// to a master that does not reveal its policy; if it is empty, the error wraps ErrEvictionPolicyUnknown.
func (c *Client) CheckEvictionPolicy(ctx context.Context, assumedPolicy string) error {
	return c.forEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		if err := checkMasterEvictionPolicy(ctx, master, assumedPolicy); err != nil {
			return fmt.Errorf("check eviction policy of Redis master %s: %w", master.Options().Addr, err)
		}
		return nil
	})
}

func checkMasterEvictionPolicy(ctx context.Context, master *redis.Client, assumedPolicy string) error {
	config, err := readMemoryConfig(ctx, master)
	if errors.Is(err, ErrEvictionPolicyUnknown) && assumedPolicy != "" {
		config.policy = assumedPolicy
	} else if err != nil {
		return err
	}
	// A managed service can omit maxmemory and still have a limit, so only an explicit 0 means no limit.
	if config.limit != "0" && config.policy != noEvictionPolicy {
		return fmt.Errorf("maxmemory-policy is %s, and must be %s", config.policy, noEvictionPolicy)
	}
	return nil
}

// readMemoryConfig tries INFO and then CONFIG GET, because an ACL or a managed service can deny either.
func readMemoryConfig(ctx context.Context, master *redis.Client) (memoryConfig, error) {
	info := master.InfoMap(ctx, "memory")
	if err := info.Err(); err != nil && !isErrorReply(err) {
		return memoryConfig{}, fmt.Errorf("run INFO memory: %w", err)
	}
	if policy := info.Item("Memory", "maxmemory_policy"); policy != "" {
		return memoryConfig{limit: info.Item("Memory", "maxmemory"), policy: policy}, nil
	}
	parameters, err := master.ConfigGet(ctx, "maxmemory*").Result()
	if err != nil && !isErrorReply(err) {
		return memoryConfig{}, fmt.Errorf("run CONFIG GET: %w", err)
	}
	if policy := parameters["maxmemory-policy"]; policy != "" {
		return memoryConfig{limit: parameters["maxmemory"], policy: policy}, nil
	}
	return memoryConfig{}, ErrEvictionPolicyUnknown
}

// isErrorReply reports whether err is a reply of the server, as opposed to a network error or a timeout.
func isErrorReply(err error) bool {
	_, isReply := errors.AsType[redis.Error](err)
	return isReply
}
