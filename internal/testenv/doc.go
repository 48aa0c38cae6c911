// Package testenv starts and stops every server that the tests, fault-injection tests and benchmarks use.
//
// An end-to-end test starts a node, creates a sale, and calls the API:
//
//	node := testenv.StartNode(t, testenv.NewStores(t), nil) // or Settings{"SECKILL_ROLES": "api"}, then "--demo"
//	sale := node.CreateSale(100, testenv.JSON{"limitPerBuyer": 2})
//
//	buyer := node.CreateBuyers(1)[0]
//	result := buyer.BuyAndWait(sale.ID, nil)
//	order := testenv.DecodeJSON[api.Order](buyer.Get("/orders/" + result.OrderID).RequireStatus(http.StatusOK))
//	buyer.Post("/orders/"+order.ID+"/receive", nil).RequireProblem(api.ProblemCodeConflict)
//	node.RequireCleanAudit(sale.ID)
//
// Under plain `go test`, NewStores returns embedded stores. Under cmd/withservers, as in `make test`, it returns a new
// database on shared MySQL, Redis and RabbitMQ servers. Never flush or stop a shared server: a test that must do so
// starts its own, as in `stores.Redis = testenv.StartRedis(t).URL`, and has the build tag `services`.
//
// Every process listens on loopback and keeps its files in a temporary directory. It is killed when the test ends or
// when the test process exits for any reason. Two environment variables select the executables:
//
//	SECKILL_TEST_BINARY  a prebuilt ./cmd/server, so that each test package does not link its own
//	SECKILL_TEST_PREFIX  a directory whose bin/ is searched first for the server executables
package testenv
