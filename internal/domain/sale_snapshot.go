package domain

// SaleCounters holds the counters that Redis maintains for a sale. Slices are indexed by item.
type SaleCounters struct {
	Ready               bool    // false during a rebuild
	AppliedCount        int64   // decisions applied, won or lost
	SyncedDecisionCount int64   // Sale.DecisionCount when Redis last had every decision
	Backlog             int64   // queued attempts
	Reserved            []int64 // units queued or ever won
	Queued              []int64 // the part of Reserved that is queued

	JoinedCount   int64
	AdmittedCount int64
	BoughtCount   int64
	MissedCount   int64
}

// SaleConfig holds the values that Redis copies from the database. Creating an order changes none of them.
// Slices are indexed by item.
type SaleConfig struct {
	StateVersion, ConfigVersion int64
	StartsAt, EndsAt            Timestamp
	Paused, Captcha             bool
	LimitPerBuyer               int64
	Capacity                    []int64
	Resolved                    []int64 // ordered units that are no longer held

	AdmissionMs, ClaimTimeoutMs int64 // 0 without a waiting room
}

// BuildConfig returns the values of the sale that Redis needs.
func (s *Sale) BuildConfig() SaleConfig {
	config := SaleConfig{
		StateVersion: s.StateVersion, ConfigVersion: s.ConfigVersion, StartsAt: s.StartsAt, EndsAt: s.EndsAt,
		Paused: s.Paused || !s.Approved, LimitPerBuyer: s.LimitPerBuyer, Captcha: s.Captcha,
	}
	for _, item := range s.Items {
		config.Capacity = append(config.Capacity, item.ComputeCapacity())
		config.Resolved = append(config.Resolved, item.Ordered-item.Held)
	}
	if s.HasWaitingRoom() {
		config.AdmissionMs = s.getAdmissionDuration().Milliseconds()
		config.ClaimTimeoutMs = s.computeClaimTimeout().Milliseconds()
	}
	return config
}

// CachedSaleState is the state of a sale in Redis. The zero value means that Redis has none.
type CachedSaleState struct {
	SaleConfig
	SaleCounters
}

// SaleStatus is the status of a sale as buyers see it.
type SaleStatus string

// The sale statuses.
const (
	SaleStatusUpcoming SaleStatus = "upcoming"
	SaleStatusOpen     SaleStatus = "open"
	SaleStatusPaused   SaleStatus = "paused"
	SaleStatusSoldOut  SaleStatus = "sold_out"
	SaleStatusEnded    SaleStatus = "ended"
)

// SaleSnapshot is a sale with its stock at one moment. Counts come from Cached if it is ready, and otherwise from Sale.
type SaleSnapshot struct {
	*Sale
	Cached CachedSaleState
}

// CountRemainingUnits returns the unreserved units of the item at itemIndex.
func (s SaleSnapshot) CountRemainingUnits(itemIndex int) int64 {
	if s.Cached.Ready {
		return max(0, s.Cached.Capacity[itemIndex]-s.Cached.Reserved[itemIndex])
	}
	return s.Items[itemIndex].Available
}

// CountAllRemainingUnits returns the unreserved units of all items.
func (s SaleSnapshot) CountAllRemainingUnits() (units int64) {
	for itemIndex := range s.Items {
		units += s.CountRemainingUnits(itemIndex)
	}
	return units
}

// CountQueuedUnits returns the units of the item at itemIndex in attempts that are not yet decided.
func (s SaleSnapshot) CountQueuedUnits(itemIndex int) int64 {
	if s.Cached.Ready {
		return s.Cached.Queued[itemIndex]
	}
	return 0
}

// HasAttempts reports whether any attempt is decided or queued.
func (s SaleSnapshot) HasAttempts() bool { return s.DecisionCount > 0 || s.Cached.Backlog > 0 }

// HasPendingUnits reports whether any unit is queued or unpaid.
func (s SaleSnapshot) HasPendingUnits() bool {
	if !s.Cached.Ready {
		return s.CountHeldUnits() > 0
	}
	for itemIndex, reserved := range s.Cached.Reserved {
		if reserved > s.Cached.Resolved[itemIndex] {
			return true
		}
	}
	return false
}

// GetStatus returns the sale's status at now.
func (s SaleSnapshot) GetStatus(now Timestamp) SaleStatus {
	switch {
	case s.HasEnded(now):
		return SaleStatusEnded
	case !s.HasStarted(now):
		return SaleStatusUpcoming
	case s.Paused:
		return SaleStatusPaused
	case s.CountAllRemainingUnits() > 0:
		return SaleStatusOpen
	}
	return SaleStatusSoldOut
}

// CheckPurchasable returns the error for a captcha or purchase token request that can be rejected without calling Redis,
// or nil. It reports CodePaused and CodeSoldOut only if isFresh is set, and never CodeSoldOut for a sale with a waiting
// room, where an admission can be newer than the snapshot.
func (s SaleSnapshot) CheckPurchasable(now Timestamp, isFresh bool) error {
	status := s.GetStatus(now)
	switch {
	case status == SaleStatusEnded:
		return NewPurchaseError(CodeEnded)
	case status == SaleStatusUpcoming:
		return NewPurchaseError(CodeNotStarted)
	case !isFresh:
		return nil
	case status == SaleStatusPaused:
		return NewPurchaseError(CodePaused)
	case status == SaleStatusSoldOut && !s.HasWaitingRoom():
		soldOutErr := NewPurchaseError(CodeSoldOut)
		soldOutErr.HasPendingUnits = s.HasPendingUnits()
		return soldOutErr
	}
	return nil
}

// GetNextStatusChange returns the next start or end of the sale after now, or 0 if there is none.
func (s *Sale) GetNextStatusChange(now Timestamp) Timestamp {
	switch {
	case s.HasEnded(now):
		return 0
	case !s.HasStarted(now):
		return s.StartsAt
	}
	return s.EndsAt
}
