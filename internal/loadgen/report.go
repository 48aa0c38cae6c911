package loadgen

import (
	"math"
	"slices"
	"time"
)

// Report summarises a scenario. Its times count from the start of the sale, or from the RunScenario call if that was later.
type Report struct {
	Buyers       int                 `json:"buyers"`
	StatusCounts map[FinalStatus]int `json:"verdicts"`
	// Seconds is the time until every buyer had a final status.
	Seconds        float64      `json:"seconds"`
	LastWonSeconds float64      `json:"lastWonSeconds"`
	Steps          []StepReport `json:"steps"`
	// AcceptedToWon is the time from a purchase's 202 response to its result `won`.
	AcceptedToWon Latency `json:"acceptedToWon"`
	// PaidOrders counts the payments of a Scenario.Journey. PaidPerSecond is measured until the last of them.
	PaidOrders    int     `json:"paidOrders,omitzero"`
	PaidPerSecond float64 `json:"paidPerSecond,omitzero"`
	// Unsolved counts the errors of Scenario.SolveCaptcha.
	Unsolved int `json:"unsolved,omitzero"`
	// Results are in the order of Scenario.Buyers.
	Results []BuyerResult `json:"-"`
}

// StepReport summarises the requests of one step. PerSecond is measured from the first request to the last response.
type StepReport struct {
	Step      Step           `json:"step"`
	Requests  int            `json:"requests"`
	PerSecond float64        `json:"perSecond"`
	Codes     map[string]int `json:"codes"`
	Latency
}

// Latency holds percentiles in milliseconds. It is zero if there were no samples.
type Latency struct {
	P50Ms float64 `json:"p50Ms"`
	P99Ms float64 `json:"p99Ms"`
}

// workerStats belongs to one worker, so it is updated without a lock.
type workerStats struct {
	steps         [len(allSteps)]stepStats
	acceptedToWon []time.Duration
	lastWonAt     time.Time
	lastPaidAt    time.Time
	lastFinalAt   time.Time
	paidCount     int
	unsolvedCount int
}

type stepStats struct {
	latencies      []time.Duration
	codeCounts     map[string]int
	firstSentAt    time.Time
	lastReceivedAt time.Time
}

func (w *workerStats) recordResponse(response Response) {
	stats := &w.steps[slices.Index(allSteps[:], response.Step)]
	if stats.codeCounts == nil {
		stats.codeCounts = map[string]int{}
		stats.firstSentAt = response.Sent
	}
	stats.codeCounts[response.Code]++
	stats.latencies = append(stats.latencies, response.At.Sub(response.Sent))
	stats.lastReceivedAt = response.At
}

func newReport(results []BuyerResult, workers []workerStats, startTime time.Time) *Report {
	report := &Report{Buyers: len(results), StatusCounts: map[FinalStatus]int{}, Results: results}
	for _, result := range results {
		report.StatusCounts[result.Status]++
	}
	var acceptedToWon []time.Duration
	var lastPaidSeconds float64
	for _, worker := range workers {
		acceptedToWon = append(acceptedToWon, worker.acceptedToWon...)
		report.Unsolved += worker.unsolvedCount
		report.Seconds = max(report.Seconds, worker.lastFinalAt.Sub(startTime).Seconds())
		report.LastWonSeconds = max(report.LastWonSeconds, worker.lastWonAt.Sub(startTime).Seconds())
		report.PaidOrders += worker.paidCount
		lastPaidSeconds = max(lastPaidSeconds, worker.lastPaidAt.Sub(startTime).Seconds())
	}
	if lastPaidSeconds > 0 {
		report.PaidPerSecond = float64(report.PaidOrders) / lastPaidSeconds
	}
	report.AcceptedToWon = computeLatency(acceptedToWon)
	for stepIndex := range allSteps {
		if step := newStepReport(stepIndex, workers); step.Requests > 0 {
			report.Steps = append(report.Steps, step)
		}
	}
	return report
}

func newStepReport(stepIndex int, workers []workerStats) StepReport {
	total := stepStats{codeCounts: map[string]int{}}
	for _, worker := range workers {
		total.merge(worker.steps[stepIndex])
	}
	elapsed := max(total.lastReceivedAt.Sub(total.firstSentAt), time.Microsecond)
	return StepReport{
		Step:      allSteps[stepIndex],
		Requests:  len(total.latencies),
		PerSecond: float64(len(total.latencies)) / elapsed.Seconds(),
		Codes:     total.codeCounts,
		Latency:   computeLatency(total.latencies),
	}
}

func (s *stepStats) merge(other stepStats) {
	if len(other.latencies) == 0 {
		return
	}
	if s.firstSentAt.IsZero() || other.firstSentAt.Before(s.firstSentAt) {
		s.firstSentAt = other.firstSentAt
	}
	if other.lastReceivedAt.After(s.lastReceivedAt) {
		s.lastReceivedAt = other.lastReceivedAt
	}
	s.latencies = append(s.latencies, other.latencies...)
	for code, count := range other.codeCounts {
		s.codeCounts[code] += count
	}
}

// computeLatency sorts samples in place and returns their nearest-rank percentiles.
func computeLatency(samples []time.Duration) Latency {
	if len(samples) == 0 {
		return Latency{}
	}
	slices.Sort(samples)
	getQuantileMs := func(quantile float64) float64 {
		rank := int(math.Ceil(quantile * float64(len(samples))))
		return float64(samples[rank-1].Microseconds()) / 1000
	}
	return Latency{P50Ms: getQuantileMs(0.5), P99Ms: getQuantileMs(0.99)}
}
