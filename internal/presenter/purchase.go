package presenter

import (
	"encoding/base64"

	"seckill/api"
	"seckill/internal/domain"
)

// resultPollIntervalMs is about twice the time that an attempt stays queued under peak load.
const resultPollIntervalMs = 100

// NewCaptcha returns a captcha with png as a data URI.
func NewCaptcha(png []byte, expiresAt domain.Timestamp) api.Captcha {
	return api.Captcha{Image: "data:image/png;base64," + base64.StdEncoding.EncodeToString(png), ExpiresAt: expiresAt.Time()}
}

// NewPurchaseToken returns the purchase token that carries attemptID.
func NewPurchaseToken(attemptID domain.AttemptID, expiresAt domain.Timestamp) api.PurchaseToken {
	return api.PurchaseToken{Path: attemptID.Hex(), ExpiresAt: expiresAt.Time()}
}

// NewResult returns the status of an attempt, with a poll interval while it is queued.
func NewResult(result domain.AttemptResult) api.Result {
	body := api.Result{Status: api.ResultStatus(result.Status), Reason: api.ResultReason(result.Reason)}
	if result.Status != domain.AttemptStatusNone {
		body.OrderID = result.ID.String()
	}
	if result.Status == domain.AttemptStatusQueued {
		body.PollAfterMs = resultPollIntervalMs
	}
	return body
}
