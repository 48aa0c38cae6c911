package redisstore

import (
	"context"
	"errors"
	"io"
	"net"
	"regexp"
	"slices"

	"github.com/redis/go-redis/v9"
)

var transientErrors = []error{
	context.DeadlineExceeded, context.Canceled, io.EOF, io.ErrUnexpectedEOF,
	redis.ErrClosed, redis.ErrPoolTimeout, redis.ErrPoolExhausted, redis.ErrClusterTopologyUnhealthy,
}

// transientReplyPattern matches the error replies that describe the state of the server. Before Redis 7, the code of an
// error inside a script follows the script's position and a hyphen.
var transientReplyPattern = regexp.MustCompile(
	`(^|: +-)(OOM|LOADING|READONLY|CLUSTERDOWN|MASTERDOWN|TRYAGAIN|MOVED|ASK|BUSY|MISCONF|NOREPLICAS|NOSCRIPT|UNBLOCKED) ` +
		`|^ERR max number of clients`)

// transientClientPattern matches the errors during a failover for which go-redis exports no value.
var transientClientPattern = regexp.MustCompile(
	`redis: (all sentinels .* are unreachable|cluster has no nodes|CLUSTER SHARDS .*(no master|online|no slot ranges))`)

// IsTransientError reports whether err comes from the state of Redis or the network rather than from the command or
// its data, so that the same call can succeed later.
func IsTransientError(err error) bool {
	if err == nil {
		return false
	}
	if slices.ContainsFunc(transientErrors, func(target error) bool { return errors.Is(err, target) }) {
		return true
	}
	if reply, ok := errors.AsType[redis.Error](err); ok {
		return transientReplyPattern.MatchString(reply.Error())
	}
	_, isNetworkError := errors.AsType[net.Error](err)
	return isNetworkError || transientClientPattern.MatchString(err.Error())
}
