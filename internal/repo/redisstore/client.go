package redisstore

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/redis/go-redis/v9"
)

const (
	// callTimeout bounds one round trip to Redis.
	callTimeout = 2 * time.Second
	dialTimeout = time.Second
	// clusterReloadInterval bounds how long a node keeps sending commands to a replaced master.
	clusterReloadInterval = time.Second
	// protocolVersion selects RESP2.
	protocolVersion = 2
)

// Client is a connection to a standalone server, a Sentinel group, a Cluster or an embedded server.
type Client struct {
	redis    redis.UniversalClient
	embedded *embeddedServer // nil for an external server
	// enforcesSlots is true if the keys of one command must share a hash slot. NewStores detects it.
	enforcesSlots bool
}

// embeddedServer is a Redis server inside this process.
type embeddedServer struct {
	server       *miniredis.Miniredis
	mutex        sync.Mutex
	lastExpiryAt time.Time
}

// debugLogger writes the log of go-redis at debug level.
type debugLogger struct{}

func (debugLogger) Printf(ctx context.Context, format string, args ...any) {
	slog.DebugContext(ctx, fmt.Sprintf(format, args...))
}

func init() { redis.SetLogger(debugLogger{}) }

// Connect connects to the Redis at rawURL, whose scheme is redis or rediss with an optional suffix +sentinel or
// +cluster. If roots is nil, TLS uses the system's root certificates.
func Connect(ctx context.Context, rawURL string, roots *x509.CertPool) (*Client, error) {
	parsedURL, err := url.Parse(rawURL)
	if err != nil || parsedURL.Host == "" {
		// err is omitted because it quotes the password.
		return nil, errors.New("must be a URL like redis://:password@host:6379/0")
	}
	scheme, topology, _ := strings.Cut(parsedURL.Scheme, "+")
	parsedURL.Scheme = scheme
	var dialer *tlsDialer
	if scheme == "rediss" {
		dialer = newTLSDialer(parsedURL, roots)
	}
	redisClient, err := newRedisClient(topology, parsedURL.String(), dialer)
	if err != nil {
		return nil, err
	}
	client := &Client{redis: redisClient}
	if err := redisClient.Ping(ctx).Err(); err != nil {
		return nil, errors.Join(fmt.Errorf("ping Redis: %w", err), client.Close())
	}
	return client, nil
}

func newRedisClient(topology, rawURL string, dialer *tlsDialer) (redis.UniversalClient, error) {
	switch topology {
	case "":
		return newStandaloneClient(rawURL, dialer)
	case "sentinel":
		return newSentinelClient(rawURL, dialer)
	case "cluster":
		return newClusterClient(rawURL, dialer)
	default:
		return nil, fmt.Errorf("the scheme may end in +sentinel or +cluster, not +%s", topology)
	}
}

func newStandaloneClient(rawURL string, dialer *tlsDialer) (redis.UniversalClient, error) {
	options, err := redis.ParseURL(rawURL)
	if err != nil {
		return nil, fmt.Errorf("parse Redis URL: %w", err)
	}
	options.Protocol = protocolVersion
	options.ContextTimeoutEnabled = true
	options.DialerRetries = 1
	options.MaxRetries = 1
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	options.Dialer = dialer.buildDialFunc(options.DialTimeout)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, callTimeout)
	return redis.NewClient(options), nil
}

func newSentinelClient(rawURL string, dialer *tlsDialer) (redis.UniversalClient, error) {
	options, err := redis.ParseFailoverURL(rawURL)
	if err != nil {
		return nil, fmt.Errorf("parse Redis Sentinel URL: %w", err)
	}
	options.Protocol = protocolVersion
	options.ContextTimeoutEnabled = true
	options.DialerRetries = 1
	options.MaxRetries = 1
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	options.Dialer = dialer.buildDialFunc(options.DialTimeout)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, callTimeout)
	return redis.NewFailoverClient(options), nil
}

func newClusterClient(rawURL string, dialer *tlsDialer) (redis.UniversalClient, error) {
	options, err := redis.ParseClusterURL(rawURL)
	if err != nil {
		return nil, fmt.Errorf("parse Redis Cluster URL: %w", err)
	}
	options.Protocol = protocolVersion
	options.ContextTimeoutEnabled = true
	options.DialerRetries = 1
	options.DialTimeout = cmp.Or(options.DialTimeout, dialTimeout)
	options.Dialer = dialer.buildDialFunc(options.DialTimeout)
	options.ReadTimeout = cmp.Or(options.ReadTimeout, callTimeout)
	options.ClusterStateReloadInterval = clusterReloadInterval
	return redis.NewClusterClient(options), nil
}

// StartEmbedded starts a Redis server inside this process and connects to it. The server listens on loopback, so it
// requires a random password.
func StartEmbedded() (*Client, error) {
	password := rand.Text()
	server := miniredis.NewMiniRedis()
	server.RequireAuth(password)
	if err := server.Start(); err != nil {
		return nil, fmt.Errorf("start embedded Redis: %w", err)
	}
	redisClient, err := newStandaloneClient("redis://:"+password+"@"+server.Addr(), nil)
	if err != nil {
		server.Close()
		return nil, err
	}
	return &Client{redis: redisClient, embedded: &embeddedServer{server: server, lastExpiryAt: time.Now()}}, nil
}

// ExpireKeys reduces the TTLs of an embedded server by the time since the previous call. That server does not expire
// keys by itself, so call ExpireKeys periodically. It does nothing for an external server.
func (c *Client) ExpireKeys(context.Context) error {
	if c.embedded == nil {
		return nil
	}
	c.embedded.mutex.Lock()
	defer c.embedded.mutex.Unlock()
	now := time.Now()
	c.embedded.server.FastForward(now.Sub(c.embedded.lastExpiryAt))
	c.embedded.lastExpiryAt = now
	return nil
}

// forEachMaster calls fn concurrently for each master of a Cluster, or else once, and returns one of the errors.
func (c *Client) forEachMaster(ctx context.Context, fn func(context.Context, *redis.Client) error) error {
	if cluster, isCluster := c.redis.(*redis.ClusterClient); isCluster {
		return cluster.ForEachMaster(ctx, fn)
	}
	return fn(ctx, c.redis.(*redis.Client))
}

// Close closes the connection and stops the embedded server, if any.
func (c *Client) Close() error {
	if c.embedded != nil {
		defer c.embedded.server.Close()
	}
	if err := c.redis.Close(); err != nil {
		return fmt.Errorf("close Redis client: %w", err)
	}
	return nil
}
