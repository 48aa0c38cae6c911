package middleware

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGetClientAddress_ParsesForwardedForOfTrustedProxy(t *testing.T) {
	const proxy = "10.0.0.1:5000"
	for _, test := range []struct{ peer, forwardedFor, expected string }{
		{proxy, "203.0.113.7", "203.0.113.7"},
		{proxy, "203.0.113.7:4711", "203.0.113.7"},
		{proxy, "198.51.100.1, 203.0.113.7:4711, 10.0.0.2:80", "203.0.113.7"},
		{proxy, "2001:db8::1:80", "2001:db8::/64"},
		{proxy, "[2001:db8::1]", "2001:db8::/64"},
		{proxy, "198.51.100.1, [2001:db8::1]:4711", "2001:db8::/64"},
		{proxy, "[::ffff:203.0.113.7]:4711", "203.0.113.7"},
		{proxy, "203.0.113.7, unknown:80", "10.0.0.1"},
		{"198.51.100.1:5000", "203.0.113.7:4711", "198.51.100.1"},
	} {
		c, engine := gin.CreateTestContext(httptest.NewRecorder())
		require.NoError(t, engine.SetTrustedProxies([]string{"10.0.0.0/8"}))
		c.Request = httptest.NewRequest(http.MethodGet, "/", nil)
		c.Request.RemoteAddr = test.peer
		c.Request.Header.Set(ForwardedForHeader, test.forwardedFor)

		assert.Equal(t, test.expected, GetClientAddress(c), "%s from %s", test.forwardedFor, test.peer)
	}
}
