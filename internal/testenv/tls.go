package testenv

import (
	"fmt"
	"strconv"
	"strings"
)

// StartSecureStores starts MySQL, Redis and RabbitMQ with certificate, and returns addresses that require TLS.
func StartSecureStores(t T, certificate Certificate) Stores {
	t.Helper()
	var stores Stores
	RunConcurrently(t, func() {
		server := StartMySQL(t, "--ssl-cert="+certificate.File, "--ssl-key="+certificate.KeyFile)
		stores.MySQL = CreateDatabase(t, server.DSN) + "?tls=true"
		server.Exec("ALTER USER seckill@'127.0.0.1' REQUIRE SSL")
	}, func() {
		port := FindFreePort(t)
		server := StartRedis(t, buildRedisTLSOptions(certificate, port)...)
		toTLS := strings.NewReplacer("redis:", "rediss:", server.Addr(), formatLoopbackAddress(port))
		stores.Redis = toTLS.Replace(server.URL)
	}, func() {
		port := FindFreePort(t)
		server := StartRabbitMQ(t, "listeners.ssl.1 = "+formatLoopbackAddress(port), "ssl_options.cacertfile = "+certificate.CAFile,
			"ssl_options.certfile = "+certificate.File, "ssl_options.keyfile = "+certificate.KeyFile)
		toTLS := strings.NewReplacer("amqp:", "amqps:", formatLoopbackAddress(server.Port), formatLoopbackAddress(port))
		stores.AMQP = toTLS.Replace(server.URL)
	})
	return stores
}

func buildRedisTLSOptions(certificate Certificate, port int) []string {
	return []string{
		"--tls-port", strconv.Itoa(port), "--tls-auth-clients", "no", "--tls-ca-cert-file", certificate.CAFile,
		"--tls-cert-file", certificate.File, "--tls-key-file", certificate.KeyFile,
	}
}

// StartSecureRedisCluster starts a Cluster whose only master announces an IP address, and returns a TLS URL with the
// host localhost.
func StartSecureRedisCluster(t T, certificate Certificate) string {
	t.Helper()
	port := FindFreePort(t)
	StartSingleMasterRedisCluster(t, append(buildRedisTLSOptions(certificate, port), "--tls-cluster", "yes")...)
	return fmt.Sprintf("rediss+cluster://:%s@localhost:%d", serverPassword, port)
}

// StartSecureRedisSentinel starts a master and a sentinel that announces its IP address, and returns a TLS URL with the
// host localhost.
func StartSecureRedisSentinel(t T, certificate Certificate) string {
	t.Helper()
	masterPort := FindFreePort(t)
	StartRedis(t, buildRedisTLSOptions(certificate, masterPort)...)
	sentinelPort := FindFreePort(t)
	startSentinel(t, masterPort, append(buildRedisTLSOptions(certificate, sentinelPort), "--tls-replication", "yes")...)
	return fmt.Sprintf("rediss+sentinel://:%s@localhost:%d?master_name=seckill&password=%[1]s", serverPassword, sentinelPort)
}
