package orderwriter_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/domain"
)

func TestCommitAttempts_AgreesWithReservationScriptOnLimitAndStock(t *testing.T) {
	type request struct {
		buyerID      string
		itemIndex    int
		quantity     int64
		expectedCode domain.ErrorCode
	}
	// The second item always has stock, so that a purchase token is always issued and the reservation decides.
	const secondItemStock = 100
	testCases := []struct {
		name         string
		limit, stock int64
		requests     []request
	}{
		{"last unit sells once", 1, 1, []request{{"a", 0, 1, ""}, {"b", 0, 1, domain.CodeSoldOut}}},
		{"zero stock is sold out", 5, 0, []request{{"a", 0, 2, domain.CodeSoldOut}}},
		{"quantity equals stock", 5, 3, []request{{"a", 0, 3, ""}, {"b", 0, 1, domain.CodeSoldOut}}},
		{"quantity exceeds stock", 5, 3, []request{{"a", 0, 4, domain.CodeNotEnough}, {"a", 0, 3, ""}}},
		{"quantity exceeds limit", 2, 9, []request{{"a", 0, 3, domain.CodeLimitReached}, {"a", 0, 2, ""}}},
		{"limit spans requests", 3, 9, []request{{"a", 0, 2, ""}, {"a", 0, 2, domain.CodeLimitReached}, {"a", 0, 1, ""}}},
		{"limit spans items", 1, 9, []request{{"a", 0, 1, ""}, {"a", 1, 1, domain.CodeLimitReached}, {"b", 1, 1, ""}}},
		{"limit_reached precedes sold_out", 1, 1, []request{{"a", 0, 1, ""}, {"a", 0, 1, domain.CodeLimitReached}}},
		{"limit_reached precedes not_enough", 2, 1, []request{{"a", 0, 3, domain.CodeLimitReached}}},
		{"stock is per item", 1, 0, []request{{"a", 0, 1, domain.CodeSoldOut}, {"a", 1, 1, ""}}},
		{"buyer ids are compared as bytes", 1, 9, []request{{"a", 0, 1, ""}, {"A", 0, 1, ""}, {"a ", 0, 1, ""}}},
	}
	f := newFixture(t)
	for _, testCase := range testCases {
		t.Run(testCase.name, func(t *testing.T) {
			redisSale := f.createSale(t, testCase.limit, testCase.stock, secondItemStock)
			sqlSale := f.createSale(t, testCase.limit, testCase.stock, secondItemStock)
			for i, r := range testCase.requests {
				_, errorCode := redisSale.reserveInventory(redisSale.newAttempt(r.buyerID, r.itemIndex, r.quantity))
				assert.Equal(t, r.expectedCode, errorCode, "Redis, request %d", i)

				decisions := sqlSale.commitAttempts(f.redis.Clock.Now(), sqlSale.newAttempt(r.buyerID, r.itemIndex, r.quantity))
				assert.Equal(t, r.expectedCode, decisions[0].Reason, "SQL, request %d", i)
			}
		})
	}
}
