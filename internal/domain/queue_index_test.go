package domain_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestQueueIndex_RanksLotteryInHashOrderAcrossBuckets(t *testing.T) {
	sale := domain.Sale{Seed: []byte("seed")}
	var hashes []domain.LotteryHash
	var records []domain.QueueRecord
	for i := range 20_000 {
		hashes = append(hashes, sale.ComputeLotteryHash(fmt.Sprint(i)))
		records = append(records, domain.QueueRecord{Kind: domain.QueueRecordJoin, Hash: hashes[i]})
	}
	index := new(domain.QueueIndex)

	index.ApplyChunk(domain.QueueLogChunk{Sequence: 1, Records: records})
	index.ApplyChunk(domain.QueueLogChunk{Sequence: 2, Records: []domain.QueueRecord{{Kind: domain.QueueRecordSeal}}})
	index.ApplyChunk(domain.QueueLogChunk{Sequence: 1, Records: records})

	slices.SortFunc(hashes, func(a, b domain.LotteryHash) int { return bytes.Compare(a[:], b[:]) })
	draws := index.ListDraws(0, len(hashes)+1)
	require.Len(t, draws, len(hashes))
	for i, hash := range hashes {
		require.Equal(t, domain.Draw{Rank: int64(i + 1), Hash: hash}, draws[i])
		require.EqualValues(t, i+1, index.FindMember(hash).Rank)
	}
	assert.Equal(t, draws[12_345:12_400], index.ListDraws(12_345, 55))
}

func TestPlanRecords_WritesConcurrentJoinsOfOneBuyerOnce(t *testing.T) {
	join := domain.QueueCommand{Kind: domain.QueueRecordJoin, Hash: domain.LotteryHash{1}}

	records, joinedCount := new(domain.QueueIndex).PlanRecords([]domain.QueueCommand{join, join}, true)

	assert.Equal(t, []domain.QueueRecord{{Kind: domain.QueueRecordSeal}, join.QueueRecord}, records)
	assert.EqualValues(t, 1, joinedCount)
}

func TestNewTruncatedHash_IsPrefixOfLotteryHash(t *testing.T) {
	hash := new(domain.Sale).ComputeLotteryHash("buyer")

	truncated, err := domain.NewTruncatedHash(hash.Score(), hash.MemberKey())

	require.NoError(t, err)
	assert.Equal(t, hash.Hex()[:27], truncated.Hex())
}
