//go:build services

package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestMultiNode(t *testing.T) {
	t.Parallel()
	redis := testenv.StartRedis(t)
	stores := testenv.NewServiceStores(t)
	stores.Redis = redis.URL
	nodeA := startAPIFixture(t, stores, nil)
	nodeB := startAPIFixture(t, stores, nil)

	nodeB.runSequential("update invalidates the cache of the other node", func(t *testing.T, nodeB apiFixture) {
		nodeA := newAPIFixture(t, nodeA.Node)
		sale := nodeA.CreateSale(1, nil)
		getGoodsNames := func() [2]string {
			cachedSale := decodeOK[api.Sale](nodeB.Get("/sales/" + sale.ID))
			cachedGoods := decodeOK[api.Goods](nodeB.Get("/goods/" + sale.Goods.ID))
			return [2]string{cachedSale.Goods.Name, cachedGoods.Name}
		}
		assert.Equal(t, [2]string{"Kettle", "Kettle"}, getGoodsNames())
		nodeA.Admin.Patch("/admin/goods/"+sale.Goods.ID, JSON{"name": "Teapot"}).RequireStatus(http.StatusOK)
		waitUntilEqual(t, "the updated goods name", [2]string{"Teapot", "Teapot"}, getGoodsNames)
	})

	nodeB.runSequential("revocations propagate and survive a Redis flush and a restart", func(t *testing.T, nodeB apiFixture) {
		nodeA := newAPIFixture(t, nodeA.Node)
		loggedOut := nodeA.registerBuyer()
		passwordChanged := nodeA.registerBuyer()
		banned := nodeA.registerBuyer()
		externalToken := nodeA.CreateTokens("customer-1")[0]
		getStatuses := func() (statuses [4]int) {
			for i, token := range []string{loggedOut.AccessToken, passwordChanged.AccessToken, banned.AccessToken, externalToken} {
				statuses[i] = nodeB.WithToken(token).Get("/me").Status
			}
			return statuses
		}
		require.Equal(t, [4]int{200, 200, 200, 200}, getStatuses())

		loggedOut.Post("/auth/logout", nil).RequireStatus(http.StatusNoContent)
		passwordChange := JSON{"currentPassword": defaultPassword, "newPassword": "another password"}
		newSession := decodeOK[api.Session](passwordChanged.Put("/me/password", passwordChange))
		nodeA.Admin.Post(buildUserRoute(banned.User.ID)+"/ban", nil).RequireStatus(http.StatusOK)
		nodeA.Admin.Post(buildUserRoute("shop:customer-1")+"/ban", nil).RequireStatus(http.StatusOK)
		revokedStatuses := [4]int{401, 401, 403, 403}
		waitUntilEqual(t, "the revocations", revokedStatuses, getStatuses)

		require.NoError(t, redis.Client.FlushAll(t.Context()).Err())
		assert.Equal(t, revokedStatuses, getStatuses())
		nodeB.Restart()
		assert.Equal(t, revokedStatuses, getStatuses())
		nodeB.requireSessionRevoked(loggedOut)
		nodeB.postRefresh(newSession.RefreshToken).RequireStatus(http.StatusOK)

		nodeA.Admin.Post(buildUserRoute("shop:customer-1")+"/unban", nil).RequireStatus(http.StatusOK)
		waitUntilEqual(t, "the unban", [4]int{401, 401, 403, 200}, getStatuses)
	})

	nodeB.runSequential("event that commits late is not skipped", func(t *testing.T, nodeB apiFixture) {
		order := nodeB.buyLastUnit(nil)
		_, cursor := nodeB.readEventFeed("")
		// The copied row simulates the event of a slow transaction: it gets its row ID first and commits after a later
		// event.
		db := testenv.OpenSQL(t, stores.MySQL)
		var size, at int64
		var entries []byte
		require.NoError(t, db.QueryRow("SELECT size, at, entries FROM events").Scan(&size, &at, &entries))
		slowTx, err := db.Begin()
		require.NoError(t, err)
		_, err = slowTx.Exec("INSERT INTO events (size, at, entries) VALUES (?, ?, ?)", size, at, entries)
		require.NoError(t, err)
		order.cancelOrder()
		earlyEvents, nextCursor := nodeB.readEventFeed(cursor)
		assert.Equal(t, []string{"order.cancelled"}, getEventTypes(earlyEvents))
		require.NoError(t, slowTx.Commit())
		lateEvents, _ := newAPIFixture(t, nodeA.Node).readEventFeed(nextCursor)
		require.Equal(t, []string{"order.created"}, getEventTypes(lateEvents))
	})
}
