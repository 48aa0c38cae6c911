package redisstore

import (
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestListServerNames(t *testing.T) {
	dialer := newTLSDialer(&url.URL{Host: "a.invalid:6379", RawQuery: "addr=b.invalid:6379&addr=192.0.2.1:6379"}, nil)
	for address, expected := range map[string][]string{
		"b.invalid:6379":     {"b.invalid", "a.invalid", "192.0.2.1"},
		"c.invalid:6379":     {"c.invalid", "a.invalid", "b.invalid", "192.0.2.1"},
		"192.0.2.1:6379":     {"192.0.2.1", "a.invalid", "b.invalid"},
		"[2001:db8::1]:6379": {"a.invalid", "b.invalid", "192.0.2.1", "2001:db8::1"},
	} {
		assert.Equal(t, expected, dialer.listServerNames(address), address)
	}
}
