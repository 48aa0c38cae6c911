// Package faultproxy provides TCP proxies that inject network faults between a node and a server.
package faultproxy

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/Shopify/toxiproxy/v2"
	"github.com/rs/zerolog"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

var loopbackAddressPattern = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// allocateProxyAddress returns the host and port in address (a URL or DSN), a free loopback address for a proxy, and
// address rewritten to point to that proxy.
func allocateProxyAddress(t testenv.T, address string) (upstreamAddress, listenAddress, proxiedAddress string) {
	t.Helper()
	upstreamAddress = loopbackAddressPattern.FindString(address)
	require.NotEmpty(t, upstreamAddress, "the upstream address must be on 127.0.0.1")
	listenAddress = fmt.Sprint("127.0.0.1:", testenv.FindFreePort(t))
	return upstreamAddress, listenAddress, strings.Replace(address, upstreamAddress, listenAddress, 1)
}

// A Proxy wraps a toxiproxy. It forwards every request and injects faults only into replies, so the client cannot know
// the outcome of a request.
type Proxy struct {
	// Address is the URL or DSN that connects through the proxy.
	Address string

	t     testenv.T
	proxy *toxiproxy.Proxy
}

// NewProxy starts a proxy, with no toxics, to the server at address, which is a URL or DSN.
func NewProxy(t testenv.T, address string) *Proxy {
	t.Helper()
	upstreamAddress, listenAddress, proxiedAddress := allocateProxyAddress(t, address)
	apiServer := toxiproxy.NewServer(toxiproxy.NewMetricsContainer(nil), zerolog.Nop())
	proxy := toxiproxy.NewProxy(apiServer, upstreamAddress, listenAddress, upstreamAddress)
	require.NoError(t, proxy.Start())
	t.Cleanup(proxy.Stop)
	return &Proxy{Address: proxiedAddress, t: t, proxy: proxy}
}

// DropReplies discards replies and keeps the connections open. RemoveToxics closes them.
func (p *Proxy) DropReplies() {
	p.t.Helper()
	p.addToxic("timeout", testenv.JSON{"timeout": 0})
}

// DelayReplies delays each reply by a random duration between minDelay and maxDelay.
func (p *Proxy) DelayReplies(minDelay, maxDelay time.Duration) {
	p.t.Helper()
	latency := (maxDelay + minDelay) / 2
	jitter := (maxDelay - minDelay) / 2
	p.addToxic("latency", testenv.JSON{"latency": latency.Milliseconds(), "jitter": jitter.Milliseconds()})
}

func (p *Proxy) addToxic(toxicType string, attributes testenv.JSON) {
	p.t.Helper()
	toxic, err := json.Marshal(testenv.JSON{"type": toxicType, "stream": "downstream", "attributes": attributes})
	require.NoError(p.t, err)
	_, err = p.proxy.Toxics.AddToxicJson(bytes.NewReader(toxic))
	require.NoError(p.t, err)
}

// RemoveToxics removes all injected faults.
func (p *Proxy) RemoveToxics() { p.proxy.Toxics.ResetToxics(context.Background()) }
