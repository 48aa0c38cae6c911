package job

import (
	"log/slog"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"golang.org/x/time/rate"

	"seckill/internal/metrics"
)

// errorLogInterval limits a job to one log line per interval, so that an outage does not fill the log.
const errorLogInterval = 10 * time.Second

// Reporter counts the successes and failures of one job, and logs its errors. It is safe for concurrent use.
type Reporter struct {
	name                string
	successes, failures prometheus.Counter
	errorLog            rate.Sometimes
}

// NewReporter returns the reporter of the job with name.
func NewReporter(name string) *Reporter {
	return &Reporter{
		name:      name,
		successes: metrics.JobRuns.WithLabelValues(name, "success"),
		failures:  metrics.JobRuns.WithLabelValues(name, "failure"),
		errorLog:  rate.Sometimes{Interval: errorLogInterval},
	}
}

// ReportResult records one run, which failed unless err is nil.
func (r *Reporter) ReportResult(err error) {
	if err == nil {
		r.successes.Inc()
		return
	}
	r.failures.Inc()
	r.errorLog.Do(func() { slog.Warn("background job failed", "job", r.name, "error", err) })
}
