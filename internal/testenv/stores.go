package testenv

import (
	"os"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The environment variables in which cmd/withservers passes the addresses of its servers.
const (
	mysqlVariable = "SECKILL_TEST_MYSQL_DSN"
	redisVariable = "SECKILL_TEST_REDIS_URL"
	amqpVariable  = "SECKILL_TEST_AMQP_URL"
)

// Stores locates the state of one deployment: DataDir in embedded mode, or else the three server addresses. Nodes that
// are started on the same servers form one deployment.
type Stores struct {
	DataDir            string
	MySQL, Redis, AMQP string
}

// HasServices reports whether real servers are shared with this process.
func HasServices() bool { return os.Getenv(mysqlVariable) != "" }

// NewStores returns empty stores: on the shared servers if there are any, and otherwise embedded.
func NewStores(t T) Stores {
	t.Helper()
	if HasServices() {
		return NewServiceStores(t)
	}
	return NewEmbeddedStores(t)
}

// NewEmbeddedStores returns stores in an empty data directory.
func NewEmbeddedStores(t T) Stores {
	t.Helper()
	return Stores{DataDir: CreateTempDirectory(t)}
}

// NewServiceStores returns a fresh database on the shared servers, and fails the test if there are none.
func NewServiceStores(t T) Stores {
	t.Helper()
	require.True(t, HasServices(), "this test requires real servers: run it under `go run ./internal/testenv/cmd/withservers`")
	stores := Stores{
		MySQL: CreateDatabase(t, os.Getenv(mysqlVariable)),
		Redis: os.Getenv(redisVariable),
		AMQP:  os.Getenv(amqpVariable),
	}
	db := OpenSQL(t, stores.MySQL)
	databaseName := parseDSN(t, stores.MySQL).DBName
	t.Cleanup(func() {
		_, err := db.Exec("DROP DATABASE IF EXISTS " + databaseName)
		assert.NoError(t, err)
	})
	return stores
}

// ToSettings returns the environment variables that configure a node to use s.
func (s Stores) ToSettings() Settings {
	return Settings{
		"SECKILL_DATA_DIR":  s.DataDir,
		"SECKILL_MYSQL_DSN": s.MySQL,
		"SECKILL_REDIS_URL": s.Redis,
		"SECKILL_AMQP_URL":  s.AMQP,
	}
}

// ReadNamespace returns the prefix of the deployment's Redis keys and RabbitMQ queues. It requires real servers on
// which a node has started.
func (s Stores) ReadNamespace(t T) string {
	t.Helper()
	var namespace string
	require.NoError(t, OpenSQL(t, s.MySQL).QueryRow("SELECT value FROM meta WHERE name = 'namespace'").Scan(&namespace))
	return namespace
}

// Servers is a private set of MySQL, Redis and RabbitMQ servers.
type Servers struct {
	MySQL    *MySQL
	Redis    *Redis
	RabbitMQ *RabbitMQ
}

// StartServers starts the three servers concurrently.
func StartServers(t T) Servers {
	t.Helper()
	var s Servers
	RunConcurrently(t,
		func() { s.MySQL = StartMySQL(t) },
		func() { s.Redis = StartRedis(t) },
		func() { s.RabbitMQ = StartRabbitMQ(t) },
	)
	return s
}

// ToSharedSettings returns the variables that make NewStores, in a child process, use these servers.
func (s Servers) ToSharedSettings() Settings {
	return Settings{mysqlVariable: s.MySQL.DSN, redisVariable: s.Redis.URL, amqpVariable: s.RabbitMQ.URL}
}
