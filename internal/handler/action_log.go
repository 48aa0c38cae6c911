package handler

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"seckill/api"
	"seckill/internal/domain"
	"seckill/internal/handler/response"
	"seckill/internal/presenter"
	"seckill/internal/service/requestlog"
)

// actionLogHandler serves the action log.
type actionLogHandler struct {
	requestLog *requestlog.Service
}

func (h *actionLogHandler) ListActions(c *gin.Context, params api.ListActionsParams) {
	page, err := h.requestLog.ListActions(c.Request.Context(), domain.PageRequest(params))
	response.WriteResult(c, http.StatusOK, presenter.NewActionList, page, err)
}
