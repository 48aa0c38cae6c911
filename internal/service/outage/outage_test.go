package outage_test

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"net"
	"syscall"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
	"seckill/internal/service/outage"
)

// redisReply is an error reply of Redis, as go-redis represents one.
type redisReply string

func (r redisReply) Error() string { return string(r) }
func (redisReply) RedisError()     {}

func TestIsTransientError_AcceptsOutages(t *testing.T) {
	for _, err := range []error{
		context.DeadlineExceeded, driver.ErrBadConn, mysql.ErrInvalidConn, &net.OpError{Op: "dial", Err: syscall.ECONNREFUSED},
		&mysql.MySQLError{Number: 1040}, &mysql.MySQLError{Number: 1205}, &mysql.MySQLError{Number: 1213},
		redisReply("OOM command not allowed"), redisReply("LOADING dataset"), redisReply("READONLY replica"),
		redisReply("CLUSTERDOWN no quorum"), redisReply("ERR Error running script: @user_script:3: -OOM command not allowed"),
	} {
		assert.True(t, outage.IsTransientError(fmt.Errorf("get sale: %w", err)), err)
	}
}

func TestIsTransientError_RejectsPermanentErrors(t *testing.T) {
	for _, err := range []error{
		nil, errors.New("malformed row"), domain.NewNotFoundError("sale"),
		&mysql.MySQLError{Number: 1146}, &mysql.MySQLError{Number: 1406},
		redisReply("WRONGTYPE wrong kind of value"), redisReply("ERR user_script:3: attempt to index a nil value"),
	} {
		assert.False(t, outage.IsTransientError(err), err)
	}
}
