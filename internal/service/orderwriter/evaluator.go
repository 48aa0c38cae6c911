package orderwriter

import "seckill/internal/domain"

// evaluator decides the attempts of one transaction in memory, against locked sales.
type evaluator struct {
	sales     map[domain.ID]*domain.Sale
	addresses map[string]*domain.Address // the default address of each buyer
	now       domain.Timestamp

	decisions    map[domain.AttemptID]domain.Decision
	orderedUnits map[domain.BuyerInSale]int64 // those that count toward the limit

	newOrders     []domain.Order
	newRejections []domain.Decision
}

func newEvaluator(
	sales map[domain.ID]*domain.Sale, earlierDecisions []domain.Decision, addresses map[string]*domain.Address,
	now domain.Timestamp, attemptCount int,
) *evaluator {
	e := &evaluator{
		sales: sales, addresses: addresses, now: now,
		decisions:    make(map[domain.AttemptID]domain.Decision, attemptCount),
		orderedUnits: make(map[domain.BuyerInSale]int64, attemptCount),
		newOrders:    make([]domain.Order, 0, attemptCount),
	}
	for _, decision := range earlierDecisions {
		e.decisions[decision.ID] = decision
	}
	for buyer, decisions := range domain.GroupDecisions(earlierDecisions) {
		e.orderedUnits[buyer] = domain.ComputeLimitUsage(decisions).CountedQuantity
	}
	return e
}

// evaluateAttempts returns a decision for each attempt whose sale and item exist.
func (e *evaluator) evaluateAttempts(attempts []domain.Attempt) []domain.Decision {
	decisions := make([]domain.Decision, 0, len(attempts))
	for _, attempt := range attempts {
		if sale := e.sales[attempt.SaleID]; sale != nil && attempt.ItemIndex < len(sale.Items) {
			decisions = append(decisions, e.evaluateAttempt(sale, attempt))
		}
	}
	for i := range decisions {
		decisions[i].SaleDecisionCount = e.sales[decisions[i].SaleID].DecisionCount
	}
	return decisions
}

func (e *evaluator) evaluateAttempt(sale *domain.Sale, attempt domain.Attempt) domain.Decision {
	if decision, isDecided := e.decisions[attempt.ID]; isDecided {
		return decision
	}
	buyer := domain.BuyerInSale{SaleID: sale.ID, BuyerID: attempt.BuyerID}
	decision := sale.EvaluateAttempt(attempt, e.orderedUnits[buyer])
	e.decisions[decision.ID] = decision
	if decision.Reason == "" {
		e.orderedUnits[buyer] += decision.Quantity
		e.newOrders = append(e.newOrders, sale.NewOrder(attempt, e.addresses[attempt.BuyerID], e.now))
	} else {
		e.newRejections = append(e.newRejections, decision)
	}
	return decision
}
