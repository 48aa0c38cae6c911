package domain_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func TestRotate_AcceptsPreviousGenerationDuringGracePeriod(t *testing.T) {
	session := domain.Session{Generation: 1}
	assert.True(t, session.Rotate(1, now))
	assert.True(t, session.Rotate(1, now.Add(5*time.Minute)))
	assert.False(t, session.Rotate(1, now.Add(5*time.Minute+time.Millisecond)))
	assert.Equal(t, domain.Session{Generation: 2, RefreshedAt: now}, session)
}
