package api_test

import (
	"encoding/json/v2"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

// newCheckoutHandler simulates the payment page of an external shop for the user subject. The handler reads the order
// and records its payment.
func newCheckoutHandler(admin testenv.Client, subject string) http.HandlerFunc {
	return func(w http.ResponseWriter, request *http.Request) {
		route := "/admin/orders/" + request.URL.Query().Get("order")
		var order api.Order
		err := json.Unmarshal(admin.Get(route).Body, &order)
		if err != nil || order.BuyerID != "shop:"+subject {
			http.NotFound(w, request)
			return
		}
		payment := JSON{"reference": "wx-4200001234", "amount": order.Amount, "currency": order.Currency}
		response := admin.Post(route+"/payments", payment)
		w.WriteHeader(response.Status)
		_, _ = w.Write(response.Body)
	}
}

// The first subtest follows docs/integration.md.
func TestShopIntegration(t *testing.T) {
	t.Parallel()
	issuer := startTokenIssuer(t)
	key := newSigningKey()
	webhook := startWebhookServer(t)
	mux := http.NewServeMux()
	issuer.publishKeys(key)
	storefront := httptest.NewServer(mux)
	t.Cleanup(storefront.Close)
	f := startAPIFixture(t, testenv.NewStores(t), issuer.settings.With(webhook.settings).With(testenv.Settings{
		"SECKILL_CHECKOUT_URL": storefront.URL + "/pay?order={orderId}", "SECKILL_SIGN_UP": "false",
	}))

	f.runSequential("external user logs in, buys and pays", func(t *testing.T, f apiFixture) {
		mux.Handle("POST /pay", newCheckoutHandler(f.Admin, "customer-1042"))
		sale := f.CreateSale(1, JSON{"paymentInstructions": "ignored when a checkout URL is set"})

		order := f.createOrderAs(f.WithToken(key.signToken(t, "customer-1042", nil)), sale.ID, nil)
		assert.Empty(t, order.PaymentInstructions)
		assert.Equal(t, order.Order, webhook.waitForEvent(t, order.ID, "order.created").Order)
		testenv.NewClient(t, order.PayURL).WithoutBasePath().Post("", nil).RequireStatus(http.StatusOK)

		paidEvent := webhook.waitForEvent(t, order.ID, "order.paid")
		assert.Equal(t, paidEvent.Order, order.getOrder())
		assert.Empty(t, paidEvent.Order.PayURL)
		assert.Equal(t, paidEvent, f.listOrderEvents(order)[1], "the feed and the webhook must deliver the same event")
		f.assertStock(sale.ID, stockCounts{sold: 1})
	})

	f.runSequential("JWKS token and buyer token identify the same buyer", func(t *testing.T, f apiFixture) {
		order := f.createOrderAs(f.WithToken(key.signToken(t, "customer-7", nil)), f.CreateSale(1, nil).ID, nil)
		tokens := f.CreateTokens("customer-7", "Customer-7", "customer-7 ")
		assert.Equal(t, []string{order.ID}, listIDs(f.WithToken(tokens[0]), "/orders?"))
		assert.Empty(t, listIDs(f.WithToken(tokens[1]), "/orders?"))
		assert.Empty(t, listIDs(f.WithToken(tokens[2]), "/orders?"))
		assert.Empty(t, listIDs(f.Admin, "/admin/users?"), "an external user must not get an account")
	})

	f.runSequential("external user cannot gain a role", func(t *testing.T, f apiFixture) {
		admin := f.createStaffUser(api.RoleAdmin)
		user := f.WithToken(key.signToken(t, admin.User.ID, JSON{"role": "admin", "roles": []string{"admin"}}))
		assert.Equal(t, api.User{ID: "shop:" + admin.User.ID, Role: api.RoleBuyer}, decodeOK[api.User](user.Get("/me")))
		user.Get("/admin/orders").RequireProblem(api.ProblemCodeForbidden)
		f.Admin.Patch(buildUserRoute("shop:"+admin.User.ID), JSON{"role": "admin"}).RequireProblem(api.ProblemCodeConflict)
	})

	f.runSequential("invalid external token is rejected", func(t *testing.T, f apiFixture) {
		unpublishedKey := signingKey{id: key.id, privateKey: newSigningKey().privateKey}
		for name, token := range map[string]string{
			"wrong issuer":   key.signToken(t, "customer-1", JSON{"iss": "https://other.example"}),
			"wrong audience": key.signToken(t, "customer-1", JSON{"aud": "warehouse"}),
			"expired":        key.signToken(t, "customer-1", JSON{"exp": time.Now().Add(-5 * time.Second).Unix()}),
			"no expiry":      key.signToken(t, "customer-1", JSON{"exp": nil}),
			"no subject":     key.signToken(t, "", nil),
			"wrong key":      unpublishedKey.signToken(t, "customer-1", nil),
		} {
			assert.Equal(t, http.StatusUnauthorized, f.WithToken(token).Get("/me").Status, name)
		}
	})

	f.runSequential("ban rejects a previously accepted token", func(t *testing.T, f apiFixture) {
		user := f.WithToken(key.signToken(t, "customer-9", nil))
		user.Get("/me").RequireStatus(http.StatusOK)
		f.Admin.Post(buildUserRoute("shop:customer-9")+"/ban", nil).RequireStatus(http.StatusOK)
		user.Get("/me").RequireProblem(api.ProblemCodeForbidden)
	})

	f.runSequential("registration is disabled", func(t *testing.T, f apiFixture) {
		registration := JSON{"mobile": generateMobileNumber(), "password": defaultPassword}
		f.Post("/auth/register", registration).RequireProblem(api.ProblemCodeForbidden)
		require.False(t, decodeOK[api.Site](f.Get("/site")).SignUp)
	})

	f.runSequential("key rotation accepts the new key and rejects the removed key", func(t *testing.T, f apiFixture) {
		rotatedKey := newSigningKey()
		issuer.publishKeys(rotatedKey)
		waitUntilEqual(t, "the status with the rotated key", http.StatusOK, func() int {
			return f.WithToken(rotatedKey.signToken(t, "customer-2", nil)).Get("/me").Status
		})
		f.WithToken(key.signToken(t, "customer-3", nil)).Get("/me").RequireProblem(api.ProblemCodeUnauthorized)
	})
}
