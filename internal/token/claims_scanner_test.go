package token

import (
	"encoding/json/v2"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestScanAccessClaims_AgreesWithJSONDecoder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const mutationBytes = "\"\\,:{}0 19-e.\x00\xffa"
	for _, original := range []claims{
		{Issuer: "seckill", Audience: "api", Subject: "shop:42", ExpiresAt: 1_800_000_000},
		{Issuer: "seckill", Audience: "api", Subject: "7", ExpiresAt: 1_800_000_000, Role: domain.RoleAdmin, SessionID: 1 << 62},
	} {
		payload, err := json.Marshal(original)
		require.NoError(t, err)
		scanned, ok := scanAccessClaims(string(payload))
		require.True(t, ok)
		require.Equal(t, original, scanned)

		for range 20_000 {
			index := random.IntN(len(payload))
			inserted := []byte{mutationBytes[random.IntN(len(mutationBytes))]}[:random.IntN(2)]
			mutated := slices.Concat(payload[:index], inserted, payload[index+random.IntN(2):])
			if scanned, ok := scanAccessClaims(string(mutated)); ok {
				var decoded claims
				require.NoError(t, json.Unmarshal(mutated, &decoded), "%q", mutated)
				require.Equal(t, decoded, scanned, "%q", mutated)
			}
		}
	}
}
