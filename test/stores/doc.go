// Package stores tests a node against variants of Redis: Cluster, Sentinel, TLS and restricted ACL users.
package stores
