package loadgen

import "time"

// Step is one kind of request in the purchase flow. The values appear in the load test's output.
type Step string

// The steps, in the order of the purchase flow.
const (
	StepJoin          Step = "join"
	StepQueueStatus   Step = "place"
	StepProgress      Step = "progress"
	StepCaptcha       Step = "captcha"
	StepPurchaseToken Step = "path"
	StepPurchase      Step = "purchase"
	StepResult        Step = "result"
	StepOrderRead     Step = "order"
	StepAddress       Step = "address"
	StepPayment       Step = "payment"
)

var allSteps = [...]Step{
	StepJoin, StepQueueStatus, StepProgress, StepCaptcha, StepPurchaseToken, StepPurchase, StepResult,
	StepOrderRead, StepAddress, StepPayment,
}

// FinalStatus is how a buyer's purchase flow ended. For a rejected request or a lost attempt it is the API's reason code.
type FinalStatus string

// The final statuses.
const (
	StatusWon          FinalStatus = "won"
	StatusSoldOut      FinalStatus = "sold_out"
	StatusLimitReached FinalStatus = "limit_reached"
	StatusEnded        FinalStatus = "ended"
	StatusMissed       FinalStatus = "missed"
	StatusAbandoned    FinalStatus = "walked_away"
	StatusFailed       FinalStatus = "failed"     // a response that a correct client must never get
	StatusUnfinished   FinalStatus = "unfinished" // the context was cancelled first
)

// BuyerResult is the result of one buyer's purchase flow.
type BuyerResult struct {
	BuyerID   string
	Status    FinalStatus
	OrderID   string     // set once the buyer has won
	Error     string     // set for StatusFailed
	Responses []Response // in request order; set if Scenario.RecordResponses is true
}

// Values of Response.Code for responses without a code of their own.
const (
	CodeOK      = "ok"
	CodeNoReply = "no_reply"
)

// Response describes the response to one request.
type Response struct {
	Step Step
	// Sent is when the request was sent, and At when its response or error was received.
	Sent, At time.Time
	// Code is an error code, an attempt status, a queue state, CodeOK, CodeNoReply, or "http_" and the status of a
	// proxy's error page.
	Code            string
	Reason          string // why an attempt was lost, or why the waiting room is closed
	OrderID         string // from the response, or else from the request
	PurchaseToken   string // from the response, or else the one in use
	Position        int64
	Rank            int64
	HasPendingUnits bool
}
