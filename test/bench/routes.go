package main

import (
	"context"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

func listRouteGroups() []group {
	return newIsolatedGroups("routes",
		row{name: "routes", prepare: prepareRouteLatencies, runOnce: true, skipBaseline: true},
		row{name: "commands", prepare: prepareCommandDurations, runOnce: true, skipBaseline: true},
	)
}

// A routeBenchmark sends single API requests, each of which must succeed, and records their latencies.
type routeBenchmark struct {
	env          *benchmarkEnv
	measurements []measurement
	target       target // applied to each new measurement
}

// measureCall sends operation, such as "GET /orders/{id}", with id as its {id}. input and output may be nil.
func (b *routeBenchmark) measureCall(token, operation, id string, input, output any) {
	requestLine := strings.NewReplacer("{id}", id, "{sku}", loadgen.SKU).Replace(operation)
	b.measureRequest("`"+operation+"`", token, requestLine, input, output)
}

func (b *routeBenchmark) measureAdminCall(operation, id string, input, output any) {
	b.measureCall(testenv.AdminKey, operation, id, input, output)
}

// measureRequest sends requestLine, which is a method and a route such as "GET /orders?status=paid".
func (b *routeBenchmark) measureRequest(title, token, requestLine string, input, output any) {
	method, route, _ := strings.Cut(requestLine, " ")
	startedAt := time.Now()
	err := b.env.client.Call(context.Background(), token, method, route, input, output)
	latency := newDurationMeasurement(title, time.Since(startedAt))
	require.NoError(b.env, err, requestLine)
	latency.target = b.target
	b.measurements = append(b.measurements, latency)
}

// selectToken returns the admin key for a route under /admin, and otherwise defaultToken.
func selectToken(route, defaultToken string) string {
	if strings.HasPrefix(route, "/admin") {
		return testenv.AdminKey
	}
	return defaultToken
}

// prepareRouteLatencies calls each route that no other row measures, once.
func prepareRouteLatencies(env *benchmarkEnv) runFunc {
	return func() []measurement {
		b := &routeBenchmark{env: env}
		b.measureAccountRoutes()
		b.measureOrderRoutes()
		b.measureCatalogRoutes()
		for _, route := range []string{
			"/time", "/site", "/goods", "/admin/goods", "/admin/sales", "/admin/orders", "/admin/users", "/admin/events",
			"/admin/followers", "/admin/actions",
		} {
			b.measureCall(selectToken(route, ""), "GET "+route, "", nil, nil)
		}
		for _, path := range []string{"/healthz", "/readyz", "/metrics", "/openapi.yaml"} {
			startedAt := time.Now()
			env.getAsAdmin(path)
			b.measurements = append(b.measurements, newDurationMeasurement("`GET "+path+"`", time.Since(startedAt)))
		}
		return b.measurements
	}
}

func (b *routeBenchmark) measureAccountRoutes() {
	credentials := api.Credentials{Mobile: "13800000001", Password: testPassword}
	var session api.Session
	b.measureCall("", "POST /auth/register", "", credentials, nil)
	b.measureCall("", "POST /auth/login", "", credentials, &session)
	b.measureCall("", "POST /auth/refresh", "", api.RefreshInput{RefreshToken: session.RefreshToken}, &session)
	b.measureCall(session.AccessToken, "GET /me", "", nil, nil)
	b.measureCall(session.AccessToken, "PATCH /me", "", api.ProfileInput{Nickname: "early bird"}, nil)
	passwordChange := api.PasswordChange{CurrentPassword: testPassword, NewPassword: testPassword + "!"}
	b.measureCall(session.AccessToken, "PUT /me/password", "", passwordChange, &session)
	b.measureCall(session.AccessToken, "POST /auth/logout", "", nil, nil)

	var user api.User
	userInput := api.UserInput{Mobile: "13800000002", Password: testPassword, Role: "merchant"}
	b.measureAdminCall("POST /admin/users", "", userInput, &user)
	b.measureAdminCall("GET /admin/users/{id}", user.ID, nil, nil)
	b.measureAdminCall("PATCH /admin/users/{id}", user.ID, testenv.JSON{"nickname": "kettles"}, nil)
	b.measureAdminCall("PUT /admin/users/{id}/password", user.ID, api.PasswordReset{Password: testPassword}, nil)
	b.measureAdminCall("POST /admin/users/{id}/ban", user.ID, nil, nil)
	b.measureAdminCall("POST /admin/users/{id}/unban", user.ID, nil, nil)
	b.measureAdminCall("POST /admin/buyer-tokens", "", api.BuyerTokensInput{Subjects: []string{"customer"}}, nil)
}

func (b *routeBenchmark) measureOrderRoutes() {
	sale := b.env.createSale(loadgen.SaleSpec{Stock: 4})
	buyers := b.env.createBuyers(4)
	results := b.env.runScenario(loadgen.Scenario{Sale: sale, Buyers: buyers}, len(buyers)).Results
	buyerToken := buyers[0].Token
	orderID := results[0].OrderID

	address := loadgen.DeliveryAddress
	var savedAddress api.SavedAddress
	b.measureCall(buyerToken, "POST /me/addresses", "", api.AddressInput{Address: address}, &savedAddress)
	b.measureCall(buyerToken, "GET /me/addresses", "", nil, nil)
	b.measureCall(buyerToken, "PUT /me/addresses/{id}", savedAddress.ID, api.AddressInput{Address: address}, nil)
	b.measureCall(buyerToken, "DELETE /me/addresses/{id}", savedAddress.ID, nil, nil)

	b.measureCall(buyerToken, "GET /orders", "", nil, nil)
	b.measureCall(buyerToken, "GET /orders/{id}", orderID, nil, nil)
	b.measureCall(buyerToken, "PUT /orders/{id}/address", orderID, address, nil)
	b.measureAdminCall("GET /admin/orders/{id}", orderID, nil, nil)
	payment := loadgen.NewPayment(orderID)
	b.measureAdminCall("POST /admin/orders/{id}/payments", orderID, payment, nil)
	b.measureAdminCall("POST /admin/orders/{id}/ship", orderID, nil, nil)
	b.measureCall(buyerToken, "POST /orders/{id}/receive", orderID, nil, nil)
	b.measureAdminCall("POST /admin/orders/{id}/complete", orderID, nil, nil)
	b.measureAdminCall("POST /admin/orders/{id}/refund", orderID, nil, nil)
	b.measureCall(buyers[1].Token, "POST /orders/{id}/cancel", results[1].OrderID, nil, nil)
	b.measureAdminCall("POST /admin/orders/{id}/cancel", results[2].OrderID, nil, nil)
	b.measureAdminCall("GET /admin/orders/export?saleId={id}", sale.ID, nil, nil)
	b.measureAdminCall("GET /admin/sales/{id}/audit", sale.ID, nil, nil)
	b.env.requireCleanAudits(sale)
}

func (b *routeBenchmark) measureCatalogRoutes() {
	var goods api.Goods
	b.measureAdminCall("POST /admin/goods", "", api.GoodsInput{
		Name: "Desk lamp", Currency: loadgen.Currency, Skus: []api.Sku{{Code: loadgen.SKU, Price: loadgen.Price}},
	}, &goods)
	b.measureAdminCall("GET /admin/goods/{id}", goods.ID, nil, nil)
	b.measureAdminCall("PATCH /admin/goods/{id}", goods.ID, testenv.JSON{"title": "Now in three colours"}, nil)

	var sale api.ManagedSale
	b.measureAdminCall("POST /admin/sales", "", testenv.JSON{
		"goodsId": goods.ID, "startsAt": time.Now(), "captcha": false,
		"items": []api.ItemInput{{Sku: loadgen.SKU, Price: loadgen.Price, Stock: 10}},
	}, &sale)
	b.measureAdminCall("GET /admin/sales/{id}", sale.ID, nil, nil)
	b.measureAdminCall("PATCH /admin/sales/{id}", sale.ID, testenv.JSON{"limitPerBuyer": 2}, nil)
	b.measureAdminCall("PUT /admin/sales/{id}/items/{sku}/stock", sale.ID, api.StockInput{Total: 20}, nil)
	for _, action := range []string{"approve", "pause", "resume", "close", "withdraw"} {
		b.measureAdminCall("POST /admin/sales/{id}/"+action, sale.ID, nil, nil)
	}
	b.measureAdminCall("POST /admin/goods/{id}/withdraw", goods.ID, nil, nil)
}
