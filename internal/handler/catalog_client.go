package handler

import (
	"github.com/gin-gonic/gin"

	"seckill/internal/handler/middleware"
)

// catalogClient is the catalog.Client of a request. It holds one pointer, so passing it as an interface allocates nothing.
type catalogClient struct{ request *gin.Context }

func (c catalogClient) GetAddress() string { return middleware.GetClientAddress(c.request) }
