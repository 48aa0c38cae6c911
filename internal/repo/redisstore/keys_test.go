package redisstore

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

const slotCount = 16384

// computeSlot returns the Cluster slot of key: the CRC-16/XMODEM of its hash tag, modulo slotCount.
func computeSlot(key string) int {
	const polynomial, highBit = 0x1021, 0x8000
	var crc uint16
	for _, character := range []byte(key[strings.Index(key, "{")+1 : strings.Index(key, "}")]) {
		crc ^= uint16(character) << 8
		for range 8 {
			hasCarry := crc&highBit != 0
			crc <<= 1
			if hasCarry {
				crc ^= polynomial
			}
		}
	}
	return int(crc) % slotCount
}

func TestNewKeyspace_SpreadsShardsEvenlyOverMasters(t *testing.T) {
	assert.Equal(t, 0x31C3, computeSlot("{123456789}"), "the check value of CRC-16/XMODEM")
	keys := newKeyspace(domain.GenerateNamespace())
	for masterCount := 2; masterCount <= shardCount; masterCount++ {
		shardCounts := make([]int, masterCount)
		for _, key := range keys.outboxes {
			shardCounts[computeSlot(key)*masterCount/slotCount]++
		}
		assert.LessOrEqual(t, slices.Max(shardCounts)-slices.Min(shardCounts), 1, "shards per master: %v", shardCounts)
	}
}

func TestStoredFormat_HashTags(t *testing.T) {
	assert.Equal(t, "seckill:abcde23456:{1}:17:sale", newKeyspace("abcde23456").buildSaleStateKey(17))
	assert.Equal(t, "seckill:abcde23456-v2:{1-221}:17:sale", newKeyspace("abcde23456-v2").buildSaleStateKey(17))
}
