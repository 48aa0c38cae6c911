package middleware

import (
	"errors"
	"log/slog"
	"net/http"
	"runtime/debug"

	"github.com/gin-gonic/gin"

	"seckill/internal/handler/middleware/requestid"
	"seckill/internal/handler/response"
)

// RecoverPanic logs a panic and responds with status 500. It passes http.ErrAbortHandler on to net/http, which closes
// the connection.
func RecoverPanic(c *gin.Context) {
	defer func() {
		cause := recover()
		if cause == nil {
			return
		}
		if err, ok := cause.(error); ok && errors.Is(err, http.ErrAbortHandler) {
			panic(cause)
		}
		slog.Error("request panicked",
			"request", requestid.Assign(c), "route", c.FullPath(), "cause", cause, "stack", string(debug.Stack()))
		response.WriteError(c, response.ErrInternal)
	}()
	c.Next()
}
