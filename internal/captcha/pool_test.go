package captcha_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/captcha"
)

func TestTake_ReturnsEachImageOnceAndGeneratesWhenEmpty(t *testing.T) {
	pool := captcha.NewPool(4)
	require.NoError(t, pool.Prefill(t.Context(), 100))
	require.True(t, pool.IsFull())

	images := map[string]bool{}
	for range 10 {
		taken, err := pool.Take(t.Context())
		require.NoError(t, err)
		images[string(taken.PNG)] = true
	}

	assert.Len(t, images, 10)
}
