package orderwriter_test

import (
	"context"
	"database/sql"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
	"seckill/internal/job"
	"seckill/internal/repo/redisstore"
	"seckill/internal/repo/sqlstore"
	"seckill/internal/service/inventory"
	"seckill/internal/service/order"
	"seckill/internal/service/orderwriter"
	"seckill/internal/service/purchase"
	"seckill/internal/testenv"
)

const (
	maxBacklog = 50
	unitPrice  = 100
)

// fixture holds the stores and services of a node without its jobs, so that a test controls the order of operations.
type fixture struct {
	ctx        context.Context
	sql        sqlstore.Stores
	rawDB      *sql.DB
	redis      *redisstore.Stores
	inventory  *inventory.Service
	reconciler *inventory.Reconciler
	reserver   *purchase.Reserver
	writer     *orderwriter.Writer
}

func newFixture(t *testing.T) fixture {
	stores := testenv.NewStores(t)
	db := stores.OpenDatabase(t)
	sql := sqlstore.NewStores(db)
	identity, err := sql.Meta.LoadOrCreateIdentity(t.Context(), false)
	require.NoError(t, err)
	redis, err := redisstore.NewStores(t.Context(), connectRedis(t, stores), identity.Namespace, maxBacklog)
	require.NoError(t, err)
	inventoryService := &inventory.Service{
		Sales: sql.Sales, Attempts: sql.Attempts, Orders: sql.Orders, Journal: sql.WaitingRoom,
		Cache: redis.Inventory, Locker: redis.Locker, Clock: redis.Clock,
	}
	return fixture{
		ctx: t.Context(), sql: sql, rawDB: stores.OpenRawDatabase(t), redis: redis, inventory: inventoryService,
		reconciler: inventory.NewReconciler(inventoryService, job.NewReporter("repair_sale")),
		reserver:   purchase.NewReserver(redis.Inventory, purchase.NewDecisionReader(sql.Attempts, 0)),
		writer: &orderwriter.Writer{
			DB: db, Sales: sql.Sales, Attempts: sql.Attempts, Orders: sql.Orders, Addresses: sql.Addresses, Events: sql.Events,
			Inventory: redis.Inventory, Outbox: redis.Outbox, Clock: redis.Clock,
		},
	}
}

func connectRedis(t *testing.T, stores testenv.Stores) (client *redisstore.Client) {
	var err error
	if stores.Redis != "" {
		client, err = redisstore.Connect(t.Context(), stores.Redis, nil)
	} else {
		client, err = redisstore.StartEmbedded()
	}
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, client.Close()) })
	return client
}

// newOrderService returns an order service whose clock is fixed at now.
func (f fixture) newOrderService(now domain.Timestamp) *order.Service {
	return order.New(order.Config{
		DB: f.writer.DB, Orders: f.sql.Orders, Sales: f.sql.Sales, Attempts: f.sql.Attempts, Events: f.sql.Events, Inventory: f.inventory,
		Clock: testenv.NewClock(now),
	})
}

// saleFixture is one open sale. Its Sale is the state at creation.
type saleFixture struct {
	fixture
	*domain.Sale
	t require.TestingT
}

// createSale creates an open sale with one item for each of stocks. The SKU code of an item is its index.
func (f fixture) createSale(t require.TestingT, limitPerBuyer int64, stocks ...int64) saleFixture {
	now := f.redis.Clock.Now()
	goods := &domain.Goods{ID: domain.NewID(now), Name: "Kettle", Currency: "CNY"}
	input := domain.SaleInput{
		StartsAt: "2020-01-01T00:00:00Z",
		Sale:     domain.Sale{GoodsID: goods.ID, LimitPerBuyer: limitPerBuyer, PayWithinSeconds: 900},
	}
	for index, stock := range stocks {
		goods.SKUs = append(goods.SKUs, domain.SKU{Code: fmt.Sprint(index), Price: unitPrice})
		input.Sale.Items = append(input.Sale.Items, domain.Item{SKU: fmt.Sprint(index), Price: unitPrice, Total: stock})
	}
	require.NoError(t, f.sql.Goods.CreateGoods(f.ctx, goods))
	sale, err := domain.NewSale(input, goods, domain.AdminKeyActor, now)
	require.NoError(t, err)
	require.NoError(t, f.sql.Sales.CreateSale(f.ctx, sale))
	s := saleFixture{fixture: f, Sale: sale, t: t}
	s.rebuildCache()
	return s
}

func (s saleFixture) newAttempt(buyerID string, itemIndex int, quantity int64) domain.Attempt {
	return domain.Attempt{
		ID: domain.NewAttemptID(s.redis.Clock.Now()), SaleID: s.ID, BuyerID: buyerID, ItemIndex: itemIndex, Quantity: quantity,
		Channel: domain.ChannelWeb,
	}
}

// reserveInventory issues the purchase token of attempt and uses it. It returns the outbox entry or the error code.
func (s saleFixture) reserveInventory(attempt domain.Attempt) (domain.OutboxEntry, domain.ErrorCode) {
	err := s.redis.Inventory.IssuePurchaseToken(s.Sale, attempt.BuyerID, attempt.ID, "")
	if err == nil {
		_, err = s.reserver.ReserveInventory(s.ctx, s.Sale, attempt)
	}
	if err != nil {
		require.NotEmpty(s.t, domain.GetErrorCode(err), "%v", err)
		return domain.OutboxEntry{}, domain.GetErrorCode(err)
	}
	return <-s.redis.Outbox.AcceptedEntries(), ""
}

// reserveUnit requires a reservation of one unit of the first item to succeed.
func (s saleFixture) reserveUnit(buyerID string) domain.OutboxEntry {
	entry, errorCode := s.reserveInventory(s.newAttempt(buyerID, 0, 1))
	require.Empty(s.t, errorCode)
	return entry
}

// newUnreservedEntry returns an outbox entry for attempts that have no reservation in Redis.
func newUnreservedEntry(attempts ...domain.Attempt) domain.OutboxEntry {
	return domain.OutboxEntry{ID: "1-1", Attempts: attempts}
}

func (s saleFixture) writeEntries(entries ...domain.OutboxEntry) {
	require.NoError(s.t, s.writer.WriteEntries(s.ctx, entries))
}

// commitAttempts decides attempts in one transaction at the time now, and does not apply the decisions in Redis.
func (s saleFixture) commitAttempts(now domain.Timestamp, attempts ...domain.Attempt) []domain.Decision {
	decisions, err := s.writer.CommitAttempts(s.ctx, attempts, testenv.NewClock(now))
	require.NoError(s.t, err)
	return decisions
}

// flushBacklog repeats FlushOutbox, which skips entries newer than the node's estimate of the Redis clock, until the
// sale has no backlog.
func (s saleFixture) flushBacklog(t *testing.T) {
	testenv.WaitUntil(t, "an empty backlog", func() bool {
		require.NoError(t, s.writer.FlushOutbox(s.ctx))
		state, err := s.redis.Inventory.GetSaleState(s.ctx, s.ID)
		require.NoError(t, err)
		return state.Backlog == 0
	})
}

func (s saleFixture) requireEmptyOutbox() {
	entries, err := s.redis.Outbox.ReadEntries(s.ctx, redisstore.NewStreamCursor(0, s.redis.Clock.NowUpperBound()))
	require.NoError(s.t, err)
	require.Empty(s.t, entries)
}

// getCachedResult returns the result of attempt in Redis, as formatResult formats it.
func (s saleFixture) getCachedResult(attempt domain.Attempt) string {
	result, err := s.redis.Inventory.GetAttemptResult(s.ID, attempt.BuyerID, attempt.ID)
	require.NoError(s.t, err)
	return formatResult(result)
}

// formatResult returns the status and any reason, such as "won" or "lost sold_out".
func formatResult(result domain.AttemptResult) string {
	if result.Reason != "" {
		return string(result.Status) + " " + string(result.Reason)
	}
	return string(result.Status)
}

// updateStoredSale changes the sale in SQL only.
func (s saleFixture) updateStoredSale(mutate func(*domain.Sale) error) *domain.Sale {
	updated, err := s.sql.Sales.UpdateSale(s.ctx, s.ID, mutate)
	require.NoError(s.t, err)
	return updated
}

// updateSale changes the sale in SQL and in Redis.
func (s saleFixture) updateSale(mutate func(*domain.Sale) error) {
	s.inventory.SyncSales(s.ctx, s.updateStoredSale(mutate))
}

// newStockMutation returns a mutation that sets the total stock of the first item.
func newStockMutation(total int64) func(*domain.Sale) error {
	return func(sale *domain.Sale) error { return sale.SetStock("0", total) }
}

func (s saleFixture) deleteCache() {
	require.NoError(s.t, s.redis.Inventory.DeleteSaleKeys(s.ctx, s.ID))
}

func (s saleFixture) rebuildCache() { require.NoError(s.t, s.inventory.RebuildSale(s.ctx, s.ID)) }

// reconcileSales runs the reconciler once, and waits for its repairs.
func (s saleFixture) reconcileSales() {
	require.NoError(s.t, s.reconciler.ReconcileSales(s.ctx))
	s.reconciler.WaitForRepairs()
}

func (s saleFixture) requireCleanAudit() domain.AuditReport {
	report, err := s.inventory.AuditSale(s.ctx, s.ID)
	require.NoError(s.t, err)
	require.Empty(s.t, report.Discrepancies)
	return report
}
