package faultproxy

import (
	"bytes"
	"io"
	"net"
	"regexp"
	"sync/atomic"

	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

// A CommitReplyDropper is a MySQL proxy that can close a connection after a successful COMMIT instead of forwarding the
// reply. A toxiproxy toxic sees only one direction, so it cannot identify that reply.
type CommitReplyDropper struct {
	// Address is the DSN that connects through the proxy.
	Address string
	// Enabled drops the reply to every second transaction that inserts orders or payments.
	Enabled atomic.Bool

	commitCount  atomic.Int64
	droppedCount atomic.Int64
}

// insertPattern matches the statements that insert orders or payments, with or without a quoted table name.
var insertPattern = regexp.MustCompile("INSERT INTO `?(orders|payments)\\b")

// NewCommitReplyDropper starts a proxy to the server at dsn, with Enabled false.
func NewCommitReplyDropper(t testenv.T, dsn string) *CommitReplyDropper {
	t.Helper()
	upstreamAddress, listenAddress, proxiedAddress := allocateProxyAddress(t, dsn)
	listener, err := net.Listen("tcp", listenAddress)
	require.NoError(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	d := &CommitReplyDropper{Address: proxiedAddress}
	go func() {
		for {
			client, err := listener.Accept()
			if err != nil {
				return
			}
			go d.forwardConnection(client, upstreamAddress)
		}
	}()
	return d
}

// CountDroppedReplies returns the number of COMMIT replies dropped so far.
func (d *CommitReplyDropper) CountDroppedReplies() int64 { return d.droppedCount.Load() }

func (d *CommitReplyDropper) forwardConnection(client net.Conn, upstreamAddress string) {
	defer client.Close()
	server, err := net.Dial("tcp", upstreamAddress)
	if err != nil {
		return
	}
	var dropNextReply atomic.Bool
	go func() {
		defer server.Close()
		hasInsert := false
		_, _ = io.Copy(writerFunc(func(request []byte) (int, error) {
			hasInsert = hasInsert || insertPattern.Match(request)
			if bytes.HasSuffix(request, []byte("\x03COMMIT")) {
				dropNextReply.Store(false)
				if hasInsert && d.Enabled.Load() {
					commitNumber := d.commitCount.Add(1)
					dropNextReply.Store(commitNumber%2 == 0)
				}
				hasInsert = false
			}
			return server.Write(request)
		}), client)
	}()
	_, _ = io.Copy(writerFunc(func(reply []byte) (int, error) {
		if dropNextReply.Load() {
			d.droppedCount.Add(1)
			return 0, net.ErrClosed
		}
		return client.Write(reply)
	}), server)
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }
