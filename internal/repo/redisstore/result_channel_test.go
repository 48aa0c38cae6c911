package redisstore

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/testenv"
)

func TestResultChannel_DeliversResultsToOtherNodesOnly(t *testing.T) {
	client, err := StartEmbedded()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	sender, receiver := newResultChannel(client, newKeyspace("test")), newResultChannel(client, newKeyspace("test"))
	decisions := []domain.Decision{{ID: domain.NewAttemptID(1), Reason: domain.CodeSoldOut}, {ID: domain.NewAttemptID(2)}}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()

	testenv.RunConcurrently(t, func() {
		assert.NoError(t, receiver.ReceiveResults(ctx, func(received []domain.Decision) {
			assert.Equal(t, decisions, received)
			cancel()
		}))
	}, func() {
		testenv.WaitUntil(t, "the results to be received", func() bool {
			require.NoError(t, receiver.PublishResults(t.Context(), decisions[:1]))
			require.NoError(t, sender.PublishResults(t.Context(), decisions))
			return ctx.Err() != nil
		})
	})
}
