package loadgen

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strconv"
	"time"

	"seckill/api"
)

const (
	// resultWaitSeconds is the timeout of the long poll for a queued attempt.
	resultWaitSeconds = "2"
	// shortRetryDelay follows a transport error, or a response that is about to change.
	shortRetryDelay = 200 * time.Millisecond
	// longRetryDelay keeps a retrying buyer within the rate limit of five purchase tokens in five seconds.
	longRetryDelay = 1100 * time.Millisecond
	// maxProvisionalRetries is how often a provisional response is retried before it counts as final: `none` just after
	// Redis lost its data, and `not_found` from a node that has not yet loaded a new sale.
	maxProvisionalRetries = 10
)

// virtualUser is the state machine of one buyer's purchase flow. One worker at a time uses it. Its runStep and handle
// methods return the delay before the next request.
type virtualUser struct {
	run           *scenarioRun
	buyer         Buyer
	result        *BuyerResult
	abandonsQueue bool

	step                  Step
	checkAtRank           int64
	captchaAnswer         string
	purchaseToken         string
	orderID               string
	acceptedAt            time.Time
	provisionalRetryCount int
	// mayHaveWon is true if an attempt has an unknown result. A rejection is then kept in pendingStatus, and becomes
	// final only if the buyer's latest result is not `won`.
	mayHaveWon    bool
	pendingStatus FinalStatus
}

func newVirtualUser(run *scenarioRun, index int) *virtualUser {
	user := &virtualUser{
		run:    run,
		buyer:  run.Buyers[index],
		result: &run.results[index],
		// A buyer abandons each time the running total of AbandonFraction reaches the next integer.
		abandonsQueue: int(float64(index+1)*run.AbandonFraction) > int(float64(index)*run.AbandonFraction),
	}
	user.restartFlow()
	if run.hasWaitingRoom() {
		user.step = StepJoin
	}
	return user
}

func (u *virtualUser) restartFlow() {
	u.captchaAnswer = ""
	u.purchaseToken = ""
	u.orderID = ""
	u.provisionalRetryCount = 0
	u.step = u.getFirstPurchaseStep()
	if u.run.hasWaitingRoom() {
		u.step = StepQueueStatus // a second join would put a buyer who has missed their admission at the back
	}
}

func (u *virtualUser) getFirstPurchaseStep() Step {
	if u.run.Sale.Captcha {
		return StepCaptcha
	}
	return StepPurchaseToken
}

// responseBody is the union of the fields that a buyer reads from the responses of all steps.
type responseBody struct {
	PurchaseToken string `json:"path"`
	State         string `json:"state"`
	Status        string `json:"status"`
	Reason        string `json:"reason"`
	OrderID       string `json:"orderId"`
	Position      int64  `json:"position"`
	Rank          int64  `json:"rank"`
	CheckAtRank   int64  `json:"checkAtRank"`
	AdmittedRank  int64  `json:"admittedRank"`
	Remaining     int64  `json:"remaining"`
	PollAfterMs   int64  `json:"pollAfterMs"`
}

func (b responseBody) getPollDelay() time.Duration {
	return time.Duration(b.PollAfterMs) * time.Millisecond
}

// runStep sends the request of the current step and handles its response.
func (u *virtualUser) runStep(ctx context.Context, stats *workerStats) time.Duration {
	var body responseBody
	sentAt := time.Now()
	err := u.sendRequest(ctx, &body)
	if err != nil && ctx.Err() != nil {
		return 0
	}
	response := u.newResponse(sentAt, body, err)
	stats.recordResponse(response)
	if u.run.RecordResponses {
		u.result.Responses = append(u.result.Responses, response)
	}
	if err != nil {
		return u.handleError(err)
	}

	switch u.step {
	case StepJoin, StepQueueStatus:
		return u.handleQueueStatus(body)
	case StepProgress:
		return u.handleProgress(body)
	case StepCaptcha:
		return u.handleCaptcha(ctx, stats)
	case StepPurchaseToken:
		u.purchaseToken = body.PurchaseToken
		u.step = StepPurchase
		return 0
	case StepOrderRead, StepAddress, StepPayment:
		u.advanceOrderStep(response.At, stats)
		return 0
	case StepPurchase:
		u.acceptedAt = response.At
		u.provisionalRetryCount = 0
	}
	return u.handleResult(body, stats)
}

func (u *virtualUser) sendRequest(ctx context.Context, body *responseBody) error {
	call := func(method, route string, input, output any) error {
		return u.run.client.Call(ctx, u.buyer.Token, method, u.run.saleRoute+route, input, output)
	}
	switch u.step {
	case StepJoin:
		return call(http.MethodPost, "/queue", nil, body)
	case StepQueueStatus:
		return call(http.MethodGet, "/queue", nil, body)
	case StepProgress:
		return u.run.client.Call(ctx, "", http.MethodGet, u.run.saleRoute+"/queue/progress", nil, body)
	case StepCaptcha:
		return call(http.MethodPost, "/captcha", nil, nil)
	case StepPurchaseToken:
		if u.run.Sale.Captcha {
			return call(http.MethodPost, "/path", api.PurchaseTokenInput{Captcha: u.captchaAnswer}, body)
		}
		return call(http.MethodPost, "/path", nil, body)
	case StepPurchase:
		if u.run.Journey {
			return call(http.MethodPost, "/seckill/"+u.purchaseToken+"?wait="+resultWaitSeconds, nil, body)
		}
		return call(http.MethodPost, "/seckill/"+u.purchaseToken, nil, body)
	case StepOrderRead, StepAddress, StepPayment:
		return u.sendOrderRequest(ctx)
	}
	route := "/result?wait=" + resultWaitSeconds
	if u.orderID != "" {
		route += "&orderId=" + u.orderID
	}
	return call(http.MethodGet, route, nil, body)
}

func (u *virtualUser) newResponse(sentAt time.Time, body responseBody, err error) Response {
	response := Response{
		Step:          u.step,
		Sent:          sentAt,
		At:            time.Now(),
		Code:          cmp.Or(body.Status, body.State, CodeOK),
		Reason:        body.Reason,
		OrderID:       cmp.Or(body.OrderID, u.orderID),
		PurchaseToken: cmp.Or(body.PurchaseToken, u.purchaseToken),
		Position:      body.Position,
		Rank:          body.Rank,
	}
	if apiErr, isAPIError := errors.AsType[*APIError](err); isAPIError {
		response.Code = cmp.Or(string(apiErr.Code), "http_"+strconv.Itoa(apiErr.Status))
		response.HasPendingUnits = apiErr.hasPendingUnits()
	} else if err != nil {
		response.Code = CodeNoReply
	}
	return response
}

func (u *virtualUser) handleQueueStatus(body responseBody) time.Duration {
	if u.abandonsQueue {
		return u.finishWithoutOrder(StatusAbandoned)
	}
	u.step = StepQueueStatus
	switch api.QueueState(body.State) {
	case api.QueueStateAdmitted:
		u.step = u.getFirstPurchaseStep()
		return 0
	case api.QueueStateMissed:
		return u.finishWithoutOrder(StatusMissed)
	case api.QueueStateClosed:
		if body.Reason == string(api.QueueReasonBought) {
			u.mayHaveWon = true
			return u.finishWithoutOrder(StatusLimitReached)
		}
		return u.finishWithoutOrder(FinalStatus(body.Reason))
	}
	if body.Position > 0 && body.Remaining == 0 && !u.run.RetryWhilePending {
		return u.finishWithoutOrder(StatusSoldOut)
	}
	if body.CheckAtRank > u.checkAtRank {
		u.checkAtRank = body.CheckAtRank
		u.step = StepProgress
		return 0
	}
	return body.getPollDelay()
}

// handleProgress returns to the buyer's own status when their rank is near, or when that status may be final.
func (u *virtualUser) handleProgress(body responseBody) time.Duration {
	status := api.SaleStatus(body.Status)
	isSoldOut := status == api.SaleStatusSoldOut
	if body.AdmittedRank >= u.checkAtRank || status == api.SaleStatusEnded || (isSoldOut && !u.run.RetryWhilePending) {
		u.step = StepQueueStatus
		return 0
	}
	if isSoldOut {
		// Only the buyer's own status tells whether units are pending, so it is read once per progress poll.
		u.step = StepQueueStatus
		u.checkAtRank = 0
	}
	return body.getPollDelay()
}

func (u *virtualUser) handleCaptcha(ctx context.Context, stats *workerStats) time.Duration {
	answer, err := u.run.SolveCaptcha(ctx, u.run.Sale.ID, u.buyer.ID)
	if err != nil {
		stats.unsolvedCount++
		return longRetryDelay
	}
	u.captchaAnswer = answer
	u.step = StepPurchaseToken
	return 0
}

func (u *virtualUser) handleResult(body responseBody, stats *workerStats) time.Duration {
	status := api.ResultStatus(body.Status)
	switch {
	case status == api.ResultStatusWon:
		if !u.acceptedAt.IsZero() {
			stats.acceptedToWon = append(stats.acceptedToWon, time.Since(u.acceptedAt))
		}
		stats.lastWonAt = time.Now()
		u.result.OrderID = body.OrderID
		if u.run.Journey {
			u.startOrderSteps()
		} else {
			u.result.Status = StatusWon
		}
	case status == api.ResultStatusQueued:
		if u.step == StepResult {
			return body.getPollDelay()
		}
		u.step = StepResult
		u.orderID = body.OrderID
	case status == api.ResultStatusNone && u.provisionalRetryCount < maxProvisionalRetries:
		u.provisionalRetryCount++
		return shortRetryDelay
	case u.pendingStatus != "":
		u.result.Status = u.pendingStatus
	case status == api.ResultStatusNone:
		u.mayHaveWon = true
		u.restartFlow()
	case body.Reason == string(api.ResultReasonSoldOut) && u.run.RetryWhilePending:
		u.restartFlow()
		return longRetryDelay
	default:
		return u.finishWithoutOrder(FinalStatus(body.Reason))
	}
	return 0
}

// handleError repeats the current step after a transport error or a 5xx status.
func (u *virtualUser) handleError(err error) time.Duration {
	apiErr, isAPIError := errors.AsType[*APIError](err)
	if isAPIError && apiErr.Status < http.StatusInternalServerError {
		return u.handleRejection(apiErr)
	}
	if u.step == StepPurchase {
		u.mayHaveWon = true
	}
	if isAPIError {
		return max(apiErr.RetryAfter, shortRetryDelay)
	}
	return shortRetryDelay
}

func (u *virtualUser) handleRejection(apiErr *APIError) time.Duration {
	switch apiErr.Code {
	case api.ProblemCodeRateLimited:
		return max(apiErr.RetryAfter, shortRetryDelay)
	case api.ProblemCodeNotStarted:
		return shortRetryDelay
	case api.ProblemCodePaused:
		return longRetryDelay
	case api.ProblemCodeCaptchaWrong, api.ProblemCodeCaptchaExpired, api.ProblemCodePathInvalid, api.ProblemCodeNotAdmitted:
		u.restartFlow()
		return shortRetryDelay
	case api.ProblemCodeSoldOut:
		if u.run.RetryWhilePending && apiErr.hasPendingUnits() {
			return longRetryDelay
		}
		return u.finishWithoutOrder(StatusSoldOut)
	case api.ProblemCodeEnded, api.ProblemCodeLimitReached, api.ProblemCodeNotEnough:
		return u.finishWithoutOrder(FinalStatus(apiErr.Code))
	case api.ProblemCodeNotFound:
		if u.provisionalRetryCount < maxProvisionalRetries {
			u.provisionalRetryCount++
			if u.step == StepQueueStatus {
				u.step = StepJoin
			}
			return shortRetryDelay
		}
	}
	u.result.Status = StatusFailed
	u.result.Error = string(u.step) + ": " + apiErr.Error()
	return 0
}

// finishWithoutOrder makes status final. If an earlier attempt may have won, it first reads the buyer's latest result.
func (u *virtualUser) finishWithoutOrder(status FinalStatus) time.Duration {
	if !u.mayHaveWon {
		u.result.Status = status
		return 0
	}
	u.pendingStatus = status
	u.step = StepResult
	u.orderID = ""
	u.provisionalRetryCount = 0
	return 0
}
