package orderwriter

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func TestNotifier_WakesEveryWaiterOfDecidedAttempt(t *testing.T) {
	var notifier Notifier
	decidedID, otherID := domain.NewAttemptID(1), domain.NewAttemptID(1)
	first, _ := notifier.Subscribe(decidedID)
	second, _ := notifier.Subscribe(decidedID)
	other, _ := notifier.Subscribe(otherID)

	notifier.NotifyDecisions([]domain.Decision{{ID: decidedID}, {ID: decidedID}})

	expected := Outcome{Result: domain.AttemptResult{ID: decidedID, Status: domain.AttemptStatusWon}}
	assert.Equal(t, expected, <-first)
	assert.Equal(t, expected, <-second)
	assert.Empty(t, other)
}

func TestNotifier_SignalsOnlyWhileRequestsWait(t *testing.T) {
	var notifier Notifier
	signal := notifier.getWaiterSignal()
	assert.False(t, isClosed(signal))
	id := domain.NewAttemptID(1)
	_, unsubscribeFirst := notifier.Subscribe(id)
	_, unsubscribeSecond := notifier.Subscribe(id)
	assert.True(t, isClosed(signal))

	unsubscribeFirst()
	assert.True(t, isClosed(notifier.getWaiterSignal()))
	unsubscribeSecond()
	assert.False(t, isClosed(notifier.getWaiterSignal()))
}
