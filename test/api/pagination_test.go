package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
)

func TestShortLists_AcceptLimitAndCursor(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	buyer := f.CreateBuyers(1)[0]
	for _, street := range []string{"1 High Street", "2 High Street", "3 High Street"} {
		buyer.Post("/me/addresses", newAddressInput(street)).RequireStatus(http.StatusCreated)
	}
	type page struct {
		Items      []JSON `json:"items"`
		NextCursor string `json:"nextCursor"`
	}

	for _, route := range []string{"/me/addresses", "/currencies"} {
		all := decodeOK[page](buyer.Get(route))
		first := decodeOK[page](buyer.Get(route + "?limit=2"))
		rest := decodeOK[page](buyer.Get(route + "?cursor=" + first.NextCursor))

		require.Len(t, first.Items, 2, route)
		assert.Equal(t, all.Items, append(first.Items, rest.Items...), route)
		assert.Empty(t, rest.NextCursor, route)
		buyer.Get(route + "?cursor=unknown").RequireProblem(api.ProblemCodeInvalidRequest)
	}
	f.Admin.Get("/admin/followers?limit=1").RequireStatus(http.StatusOK)
	assert.Equal(t, "cursor", f.Admin.Get("/admin/followers?cursor=unknown").RequireProblem(api.ProblemCodeInvalidRequest).Field)
}
