package testenv

import (
	"context"
	"strconv"

	"github.com/redis/go-redis/v9"
)

// Redis is a private Redis server.
type Redis struct {
	*Process
	Port   int
	URL    string
	Client *redis.Client
}

// StartRedis starts Redis with the production persistence and eviction settings. options, such as "--appendonly", "no",
// override them.
func StartRedis(t T, options ...string) *Redis {
	t.Helper()
	r := newRedis(t, "redis")
	r.startServer(append([]string{
		"--requirepass", serverPassword, "--masterauth", serverPassword,
		"--appendonly", "yes", "--appendfsync", "everysec", "--save", "", "--maxmemory-policy", "noeviction",
	}, options...))
	return r
}

func newRedis(t T, name string) *Redis {
	t.Helper()
	r := &Redis{Process: newProcess(t, name), Port: FindFreePort(t)}
	r.URL = "redis://:" + serverPassword + "@" + r.Addr()
	r.Client = redis.NewClient(&redis.Options{Addr: r.Addr(), Password: serverPassword, ReadTimeout: DefaultTimeout})
	t.Cleanup(func() { _ = r.Client.Close() })
	r.checkReady = func() error {
		if err := checkTCPConnect(r.Addr()); err != nil {
			return err
		}
		return r.Client.Ping(context.Background()).Err()
	}
	return r
}

func (r *Redis) startServer(options []string) {
	r.t.Helper()
	r.argv = append([]string{findExecutable(r.t, "redis-server")}, options...)
	r.argv = append(r.argv, "--bind", "127.0.0.1", "--port", strconv.Itoa(r.Port))
	r.Restart()
}

// Addr returns the server's host and port.
func (r *Redis) Addr() string { return formatLoopbackAddress(r.Port) }
