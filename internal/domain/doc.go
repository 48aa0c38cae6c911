// Package domain holds Seckill's entities, states and rules. It does no I/O.
package domain
