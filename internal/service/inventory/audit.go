package inventory

import (
	"context"
	"time"

	"seckill/internal/domain"
	"seckill/internal/job"
)

const (
	// auditSyncTimeout is how long Redis may lag behind SQL before the audit reports a discrepancy.
	auditSyncTimeout  = 3 * time.Second
	auditPollInterval = 50 * time.Millisecond
)

// AuditDatabase recounts a sale from its orders, and compares the result with its stored counters.
func (s *Service) AuditDatabase(ctx context.Context, saleID domain.ID) (domain.AuditReport, error) {
	totals, err := s.Orders.GetOrderTotals(ctx, saleID)
	if err != nil {
		return domain.AuditReport{}, err
	}
	return domain.AuditDatabase(totals), nil
}

// AuditSale is AuditDatabase that also compares the sale's Redis state with SQL. A distant sale need not have one.
func (s *Service) AuditSale(ctx context.Context, saleID domain.ID) (domain.AuditReport, error) {
	totals, err := s.Orders.GetOrderTotals(ctx, saleID)
	if err != nil {
		return domain.AuditReport{}, err
	}
	report := domain.AuditDatabase(totals)
	deadline := time.Now().Add(auditSyncTimeout)
	for {
		report.Cached, err = s.Cache.GetSaleState(ctx, saleID)
		if err != nil {
			return report, err
		}
		saleAfter, err := s.Sales.GetSale(ctx, saleID)
		if err != nil || saleAfter.IsFinalized() {
			return report, err
		}
		if !report.Cached.Ready && s.isDistant(saleAfter.StartsAt) {
			return report, nil
		}
		discrepancies := domain.FindCacheDiscrepancies(totals.Sale, report.Cached, saleAfter)
		if len(discrepancies) == 0 || time.Now().After(deadline) {
			report.Discrepancies = append(report.Discrepancies, discrepancies...)
			return report, nil
		}
		job.Sleep(ctx, auditPollInterval)
	}
}
