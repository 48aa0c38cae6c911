package domain

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base32"
	"encoding/binary"
	"encoding/hex"
	"fmt"
)

// LotteryHash is HMAC-SHA256(seed, buyerId). Buyers who join before the start are ranked in ascending order of it.
type LotteryHash [sha256.Size]byte

const (
	scoreBits       = 40
	scoreBytes      = scoreBits / 8
	memberKeyLength = 14
	// truncatedHashBits is the length of the score and the member key together.
	truncatedHashBits = scoreBits + 5*memberKeyLength
)

// ComputeLotteryHash returns the lottery hash of buyerID in the sale's waiting room.
func (s *Sale) ComputeLotteryHash(buyerID string) LotteryHash {
	mac := hmac.New(sha256.New, s.Seed)
	mac.Write([]byte(buyerID))
	return LotteryHash(mac.Sum(nil))
}

// Score returns the first 40 bits of the hash.
func (h LotteryHash) Score() int64 { return int64(binary.BigEndian.Uint64(h[:]) >> (64 - scoreBits)) }

// MemberKey returns the next 70 bits of the hash in base 32. It identifies the buyer in Redis with a fixed length,
// whatever the buyer id.
func (h LotteryHash) MemberKey() string {
	return base32.HexEncoding.EncodeToString(h[scoreBytes:15])[:memberKeyLength]
}

// NewTruncatedHash returns the hash that has score and memberKey, followed by zeros.
func NewTruncatedHash(score int64, memberKey string) (hash LotteryHash, err error) {
	keyBytes, err := base32.HexEncoding.DecodeString(memberKey + "00")
	if err != nil {
		return hash, fmt.Errorf("decode member key %q: %w", memberKey, err)
	}
	binary.BigEndian.PutUint64(hash[:], uint64(score)<<(64-scoreBits))
	copy(hash[scoreBytes:], keyBytes)
	return hash, nil
}

// Hex returns the hash in hex. For a truncated hash it returns only the digits that are known.
func (h LotteryHash) Hex() string {
	digits := hex.EncodeToString(h[:])
	const secondHalfIndex = sha256.Size / 2
	if [secondHalfIndex]byte(h[secondHalfIndex:]) == [secondHalfIndex]byte{} {
		return digits[:truncatedHashBits/4]
	}
	return digits
}

// Draw is one entry of the published lottery.
type Draw struct {
	Rank int64
	Hash LotteryHash
}
