package domain_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func TestSelectAttemptResult_PrefersWonOverLimitReachedUnlessIDIsGiven(t *testing.T) {
	won := domain.Decision{ID: domain.AttemptID{1}}
	overLimit := domain.Decision{ID: domain.AttemptID{2}, Reason: domain.CodeLimitReached}
	soldOut := domain.Decision{ID: domain.AttemptID{3}, Reason: domain.CodeSoldOut}
	decisions := []domain.Decision{won, overLimit, soldOut}
	var noID domain.AttemptID

	assert.Equal(t, won.ToResult(), domain.SelectAttemptResult(decisions[:2], noID))
	assert.Equal(t, overLimit.ToResult(), domain.SelectAttemptResult(decisions, overLimit.ID))
	assert.Equal(t, soldOut.ToResult(), domain.SelectAttemptResult(decisions, noID))
	assert.Equal(t, domain.AttemptStatusNone, domain.SelectAttemptResult(decisions, domain.AttemptID{4}).Status)
}
