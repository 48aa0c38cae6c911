package redisstore

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"net"
	"net/url"
	"slices"
	"time"

	"github.com/redis/go-redis/v9"
)

type dialFunc = func(ctx context.Context, network, address string) (net.Conn, error)

// tlsDialer accepts a certificate that is valid for the dialed host or for a host of the URL. Cluster and Sentinel
// announce IP addresses by default, while certificates usually contain only DNS names.
type tlsDialer struct {
	roots    *x509.CertPool
	urlHosts []string
}

func newTLSDialer(redisURL *url.URL, roots *x509.CertPool) *tlsDialer {
	dialer := &tlsDialer{roots: roots}
	for _, address := range append([]string{redisURL.Host}, redisURL.Query()["addr"]...) {
		dialer.urlHosts = append(dialer.urlHosts, parseHost(address))
	}
	return dialer
}

// parseHost returns address without its port, if it has one.
func parseHost(address string) string { return (&url.URL{Host: address}).Hostname() }

// listServerNames returns the TLS server names to try for address, in order.
func (d *tlsDialer) listServerNames(address string) []string {
	host := parseHost(address)
	otherHosts := slices.DeleteFunc(slices.Clone(d.urlHosts), func(urlHost string) bool { return urlHost == host })
	isAnnouncedIP := net.ParseIP(host) != nil && !slices.Contains(d.urlHosts, host)
	if isAnnouncedIP {
		// An IP address is last, because it is not sent as SNI, by which a server may select its certificate.
		return append(otherHosts, host)
	}
	return append([]string{host}, otherHosts...)
}

// buildDialFunc returns the Dialer option of go-redis. If d is nil it returns nil, which selects plain TCP.
func (d *tlsDialer) buildDialFunc(timeout time.Duration) dialFunc {
	if d == nil {
		return nil
	}
	return func(ctx context.Context, network, address string) (net.Conn, error) {
		var hostnameErrs []error
		for _, serverName := range d.listServerNames(address) {
			config := &tls.Config{ServerName: serverName, RootCAs: d.roots, MinVersion: tls.VersionTLS12}
			dial := redis.NewDialer(&redis.Options{DialTimeout: timeout, TLSConfig: config})
			conn, err := dial(ctx, network, address)
			if _, isNameMismatch := errors.AsType[x509.HostnameError](err); !isNameMismatch {
				return conn, err
			}
			hostnameErrs = append(hostnameErrs, err)
		}
		return nil, errors.Join(hostnameErrs...)
	}
}
