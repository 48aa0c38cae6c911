package domain

import (
	"crypto/rand"
	"strings"
)

const (
	namespaceRandomLength = 10
	// balancedNamespaceSuffix is the version of the Redis key layout. It is part of the namespace, so that one write stores
	// both, and nodes that agree on the namespace agree on its keys.
	balancedNamespaceSuffix = "-v2"
)

// GenerateNamespace returns a new prefix for the Redis keys and RabbitMQ queues of a database.
func GenerateNamespace() string {
	return strings.ToLower(rand.Text()[:namespaceRandomLength]) + balancedNamespaceSuffix
}

// UsesBalancedHashTags reports whether the Redis keys of namespace have hash tags that spread evenly over a Cluster.
// Otherwise each hash tag is a shard index.
func UsesBalancedHashTags(namespace string) bool {
	return strings.HasSuffix(namespace, balancedNamespaceSuffix)
}
