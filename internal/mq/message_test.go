package mq

import (
	"strings"
	"testing"
	"uuid"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

// releasedBody is what release 4dda09c publishes for releasedEntries.
const releasedBody = `[{"outbox":0,"entry":"1800000000000-0","attempts":[{"id":"01a3185c500070008000000000000001",` +
	`"sale":3774873600000000001,"buyer":"7","item":0,"quantity":1,"channel":"web"}]},` +
	`{"outbox":15,"entry":"1800000000001-2","attempts":[{"id":"01a3185c500170008000000000000002",` +
	`"sale":5,"buyer":"shop:<\"a&b\">é","item":2,"quantity":3,"channel":"ios"}]}]`

var releasedEntries = []domain.OutboxEntry{
	{Shard: 0, ID: "1800000000000-0", Attempts: []domain.Attempt{{
		ID:     domain.AttemptID(uuid.MustParse("01a3185c-5000-7000-8000-000000000001")),
		SaleID: 3774873600000000001, BuyerID: "7", ItemIndex: 0, Quantity: 1, Channel: domain.ChannelWeb,
	}}},
	{Shard: 15, ID: "1800000000001-2", Attempts: []domain.Attempt{{
		ID:     domain.AttemptID(uuid.MustParse("01a3185c-5001-7000-8000-000000000002")),
		SaleID: 5, BuyerID: `shop:<"a&b">é`, ItemIndex: 2, Quantity: 3, Channel: domain.ChannelIOS,
	}}},
}

func TestEncodeMessage_WritesReleasedFormat(t *testing.T) {
	body, err := encodeMessage(releasedEntries)

	require.NoError(t, err)
	assert.Equal(t, releasedBody, string(body))
}

func TestDecodeMessage_ReadsReleasedFormat(t *testing.T) {
	entries, err := decodeMessage([]byte(releasedBody))

	require.NoError(t, err)
	assert.Equal(t, releasedEntries, entries)
}

func TestDecodeMessage_IgnoresUnknownMembers(t *testing.T) {
	entries, err := decodeMessage([]byte(strings.ReplaceAll(releasedBody, `"item"`, `"unknown":[1],"item"`)))

	require.NoError(t, err)
	assert.Equal(t, releasedEntries, entries)
}

func TestDecodeMessage_RejectsMalformedBody(t *testing.T) {
	for name, body := range map[string]string{
		"truncated":       releasedBody[:len(releasedBody)-1],
		"not an array":    `{}`,
		"no attempts":     `[{"outbox":0,"entry":"1-0","attempts":[]}]`,
		"malformed id":    strings.Replace(releasedBody, "01a3185c5001", "x", 1),
		"no sale":         strings.Replace(releasedBody, `"sale":5,`, "", 1),
		"no buyer":        strings.Replace(releasedBody, `"buyer":"7",`, "", 1),
		"negative item":   strings.Replace(releasedBody, `"item":2`, `"item":-1`, 1),
		"zero quantity":   strings.Replace(releasedBody, `"quantity":3`, `"quantity":0`, 1),
		"unknown channel": strings.Replace(releasedBody, `"ios"`, `"fax"`, 1),
	} {
		_, err := decodeMessage([]byte(body))
		assert.Error(t, err, name)
	}
}

func BenchmarkMessageRoundTrip(b *testing.B) {
	const attemptCount = 1000
	entry := domain.OutboxEntry{ID: "1800000000000-0"}
	for range attemptCount {
		entry.Attempts = append(entry.Attempts, releasedEntries[0].Attempts[0])
	}
	for b.Loop() {
		body, err := encodeMessage([]domain.OutboxEntry{entry})
		require.NoError(b, err)
		_, err = decodeMessage(body)
		require.NoError(b, err)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*attemptCount), "ns/attempt")
}
