package waitingroom_test

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/alicebob/miniredis/v2"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/repo/redisstore"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/service/catalog"
	"seckill/internal/service/inventory"
	"seckill/internal/service/order"
	"seckill/internal/service/orderwriter"
	"seckill/internal/service/purchase"
	"seckill/internal/service/waitingroom"
	"seckill/internal/testenv"
)

// exactClock is a simulated clock that has no error.
type exactClock struct{ *testenv.Clock }

func (c exactClock) NowUpperBound() domain.Timestamp { return c.Now() }

// fixture holds stores and services without their jobs, on a clock that only advanceClock moves.
type fixture struct {
	ctx       context.Context
	clock     exactClock
	server    *miniredis.Miniredis
	db        *sqlstore.DB
	sql       sqlstore.Stores
	redis     *redisstore.Stores
	inventory *inventory.Service
	reserver  *purchase.Reserver
	writer    *orderwriter.Writer
	orders    *order.Service
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{ctx: t.Context(), clock: exactClock{testenv.NewClock(4_000_000_000_000)}, server: miniredis.RunT(t)}
	f.advanceClock(0)
	f.db = testenv.NewStores(t).OpenDatabase(t)
	f.sql = sqlstore.NewStores(f.db)
	client, err := redisstore.Connect(f.ctx, "redis://"+f.server.Addr(), nil)
	require.NoError(t, err)
	t.Cleanup(func() { _ = client.Close() })
	f.redis, err = redisstore.NewStores(f.ctx, client, "test", 100)
	require.NoError(t, err)
	sql := f.sql
	f.inventory = &inventory.Service{Sales: sql.Sales, Attempts: sql.Attempts, Orders: sql.Orders, Cache: f.redis.Inventory, Clock: f.clock}
	f.reserver = purchase.NewReserver(f.redis.Inventory, purchase.NewDecisionReader(sql.Attempts, 0))
	f.writer = &orderwriter.Writer{
		DB: f.db, Sales: sql.Sales, Attempts: sql.Attempts, Orders: sql.Orders, Addresses: sql.Addresses, Events: sql.Events,
		Inventory: f.redis.Inventory, Outbox: f.redis.Outbox, Clock: f.redis.Clock,
	}
	f.orders = order.New(order.Config{
		DB: f.db, Orders: sql.Orders, Sales: sql.Sales, Attempts: sql.Attempts, Events: sql.Events, Inventory: f.inventory, Clock: f.clock,
	})
	return f
}

func (f *fixture) advanceClock(duration time.Duration) {
	f.clock.SetTime(f.clock.Now().Add(duration))
	f.server.SetTime(f.clock.Now().Time())
}

// newNode returns a service with nothing in memory, and makes it the one that rebuilds.
func (f *fixture) newNode() *waitingroom.Service {
	node := &waitingroom.Service{
		DB: f.db, Logs: f.sql.WaitingRoom, Fronts: f.redis.WaitingRoom, Catalog: f, Limits: f.reserver, Clock: f.clock,
	}
	f.inventory.WaitingRoom = node
	return node
}

func (f *fixture) GetApprovedSnapshot(id domain.ID) (domain.SaleSnapshot, error) {
	sale, err := f.sql.Sales.GetSale(f.ctx, id)
	return domain.SaleSnapshot{Sale: sale}, err
}

func (f *fixture) GetVisibleSnapshot(id domain.ID, _ catalog.Client) (domain.SaleSnapshot, error) {
	return f.GetApprovedSnapshot(id)
}

// createSale creates a sale that starts in one second, with one item for each of stocks.
func (f *fixture) createSale(t require.TestingT, seed []byte, limitPerBuyer int64, stocks []int64) *domain.Sale {
	now := f.clock.Now()
	goods := &domain.Goods{ID: domain.NewID(now), Name: "Ticket", Currency: "CNY"}
	input := domain.SaleInput{
		StartsAt: now.Add(time.Second).Time().Format(time.RFC3339), AdmissionMode: "queue",
		Sale: domain.Sale{GoodsID: goods.ID, LimitPerBuyer: limitPerBuyer, PayWithinSeconds: 900, AdmissionSeconds: admissionSeconds},
	}
	for index, stock := range stocks {
		goods.SKUs = append(goods.SKUs, domain.SKU{Code: fmt.Sprint(index), Price: 100})
		input.Sale.Items = append(input.Sale.Items, domain.Item{SKU: fmt.Sprint(index), Price: 100, Total: stock})
	}
	require.NoError(t, f.sql.Goods.CreateGoods(f.ctx, goods))
	sale, err := domain.NewSale(input, goods, domain.AdminKeyActor, now)
	require.NoError(t, err)
	sale.Seed = seed
	require.NoError(t, f.sql.Sales.CreateSale(f.ctx, sale))
	require.NoError(t, f.inventory.RebuildSale(f.ctx, sale.ID))
	return sale
}
