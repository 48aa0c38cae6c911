// Package requestid correlates a response with its log lines. An id is assigned only when a request is logged, so other
// requests cost nothing.
package requestid

import (
	"crypto/rand"

	"github.com/gin-gonic/gin"
)

// Header carries the id in requests and responses.
const Header = "X-Request-Id"

const maxIDBytes = 128

// Assign returns the request's id and sets it on the response. It takes the id from Header if a proxy sent one, and
// otherwise generates one. Later calls for the same request return the same id.
func Assign(c *gin.Context) string {
	id := c.GetHeader(Header)
	if id == "" || len(id) > maxIDBytes {
		id = rand.Text()
		c.Request.Header.Set(Header, id)
	}
	c.Header(Header, id)
	return id
}
