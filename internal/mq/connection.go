// Package mq is the RabbitMQ transport. After any error it recreates its connection, channel and topology.
package mq

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	amqp "github.com/rabbitmq/amqp091-go"
)

const (
	dialTimeout       = 2 * time.Second
	closeTimeout      = time.Second
	heartbeatInterval = 3 * time.Second
	// callTimeout bounds each call, because under a resource alarm RabbitMQ stops reading without returning an error.
	callTimeout = 5 * time.Second
)

// noWait is the AMQP flag of that name: every method here waits for the reply of the broker.
const noWait = false

var errUnconfirmed = errors.New("RabbitMQ did not confirm the message")

// channelFunc is an operation on an open channel.
type channelFunc func(*amqp.Channel) error

// setupFunc prepares a new connection. It may replace the channel of the connection.
type setupFunc func(*channelConn) error

// Broker is one RabbitMQ node, or several nodes of one cluster.
type Broker struct {
	urls           []string
	rootCAs        *x509.CertPool
	preferredIndex atomic.Int32 // index in urls of the node that last accepted a connection
}

// NewBroker validates urls without connecting. A nil rootCAs selects the system's certificate pool.
func NewBroker(urls []string, rootCAs *x509.CertPool) (*Broker, error) {
	for _, url := range urls {
		if _, err := amqp.ParseURI(url); err != nil {
			// err is not wrapped because it can contain the password.
			return nil, errors.New("must be URLs like amqp://user:password@host:5672/, separated by commas")
		}
	}
	return &Broker{urls: urls, rootCAs: rootCAs}, nil
}

// connect tries each node once, starting with the preferred one, and returns the first channel on which setup succeeds.
func (b *Broker) connect(setup setupFunc) (*channelConn, error) {
	var errs []error
	firstIndex := int(b.preferredIndex.Load())
	for offset := range b.urls {
		index := (firstIndex + offset) % len(b.urls)
		conn, err := b.connectToNode(b.urls[index], setup)
		if err == nil {
			b.preferredIndex.Store(int32(index))
			return conn, nil
		}
		errs = append(errs, fmt.Errorf("connect to RabbitMQ node %d: %w", index+1, err))
	}
	return nil, errors.Join(errs...)
}

func (b *Broker) connectToNode(url string, setup setupFunc) (*channelConn, error) {
	connection, err := amqp.DialConfig(url, amqp.Config{
		Dial:            amqp.DefaultDial(dialTimeout),
		Heartbeat:       heartbeatInterval,
		TLSClientConfig: &tls.Config{RootCAs: b.rootCAs, MinVersion: tls.VersionTLS12},
	})
	if err != nil {
		return nil, err
	}
	conn := &channelConn{connection: connection}
	err = conn.runWithTimeout(func() error {
		if err := conn.openChannel(); err != nil {
			return err
		}
		return setup(conn)
	})
	if err != nil {
		conn.close()
		return nil, err
	}
	return conn, nil
}

// channelConn is a connection and its only channel.
type channelConn struct {
	connection *amqp.Connection
	channel    *amqp.Channel
}

func (c *channelConn) openChannel() error {
	channel, err := c.connection.Channel()
	if err != nil {
		return fmt.Errorf("open channel: %w", err)
	}
	c.channel = channel
	return nil
}

// declareIfAbsent calls declare only if declarePassive does not find the queue or exchange. RabbitMQ rejects the
// declaration of an existing one with different arguments.
func (c *channelConn) declareIfAbsent(declarePassive, declare channelFunc) error {
	err := declarePassive(c.channel)
	if amqpErr, isAMQPError := errors.AsType[*amqp.Error](err); !isAMQPError || amqpErr.Code != amqp.NotFound {
		return err
	}
	// The broker closes a channel on any error.
	if err := c.openChannel(); err != nil {
		return err
	}
	return declare(c.channel)
}

// runWithTimeout calls fn, and closes the connection if fn exceeds callTimeout, because amqp091-go ignores contexts.
func (c *channelConn) runWithTimeout(fn func() error) error {
	timer := time.AfterFunc(callTimeout, c.close)
	defer timer.Stop()
	return fn()
}

func (c *channelConn) close() { _ = c.connection.CloseDeadline(time.Now().Add(closeTimeout)) }

// session serializes calls on one channelConn. It connects on demand and disconnects after any error.
type session struct {
	broker *Broker
	setup  setupFunc
	lock   chan struct{} // a mutex whose acquisition can be cancelled; guards conn
	conn   *channelConn
}

func (b *Broker) newSession(setup setupFunc) *session {
	return &session{broker: b, setup: setup, lock: make(chan struct{}, 1)}
}

// withChannel calls fn with exclusive use of an open channel. ctx bounds only the wait for other callers.
func (s *session) withChannel(ctx context.Context, fn channelFunc) error {
	select {
	case s.lock <- struct{}{}:
		defer func() { <-s.lock }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if s.conn == nil || s.conn.channel.IsClosed() {
		s.disconnect()
		conn, err := s.broker.connect(s.setup)
		if err != nil {
			return err
		}
		s.conn = conn
	}
	err := s.conn.runWithTimeout(func() error { return fn(s.conn.channel) })
	if err != nil {
		s.disconnect()
	}
	return err
}

// disconnect requires s.lock.
func (s *session) disconnect() {
	if s.conn != nil {
		s.conn.close()
		s.conn = nil
	}
}

func (s *session) close() {
	s.lock <- struct{}{}
	s.disconnect()
	<-s.lock
}
