//go:build faultinjection

package faultinjection

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

// TestBackup_RestoresMidSaleDump follows the procedure in docs/operations.md. The dump is taken during the sale and
// restored after the sell-out, with the same Redis and RabbitMQ.
func TestBackup_RestoresMidSaleDump(t *testing.T) {
	var dump string
	original := startDeployment(t, testenv.NewServiceStores(t), nil)
	sale := original.runSale(func(s *saleRun) { dump = testenv.DumpDatabase(t, s.stores.MySQL) }).sale
	_, staleCursor := original.readEventFeed()
	for _, node := range original.listNodes() {
		assert.Zero(t, node.Stop())
	}

	stores := testenv.NewServiceStores(t)
	testenv.ImportDatabase(t, stores.MySQL, dump)
	backup := readDBSnapshot(t, testenv.OpenSQL(t, stores.MySQL), sale.ID)
	require.NotEmpty(t, backup.orders)
	require.Positive(t, backup.item.available)
	output, exitCode := testenv.RunCommand(t, stores, nil, "restored")
	require.Zero(t, exitCode, output)
	require.NotEqual(t, original.stores.ReadNamespace(t), stores.ReadNamespace(t))

	restored := startDeployment(t, stores, nil)
	admin := restored.apiNodes[0].Admin
	admin.Get("/admin/events?cursor=" + staleCursor).RequireProblem(api.ProblemCodeConflict)
	s := restored.newSaleRun(sale)
	// The buyer ids repeat: buyers with an order in the backup have reached their limit, and the others may purchase.
	s.startScenario(loadgen.Scenario{Buyers: s.allocateBuyers(2 * saleStock), OnFinal: s.payIfWon})
	s.backgroundTasks.Wait()

	s.history.events, _ = restored.readEventFeed()
	c := &checker{history: s.history, db: readDBSnapshot(t, restored.getDB(), sale.ID)}
	c.checkNoOversell()
	c.checkNoUndersell()
	c.checkBuyerLimit()
	assert.Empty(t, c.violations)
	for orderID := range backup.orders {
		admin.Get("/admin/orders/" + orderID).RequireStatus(http.StatusOK)
	}
	output, exitCode = testenv.RunCommand(t, stores, nil, "audit")
	assert.Zero(t, exitCode, output)
	t.Logf("RESULT %d orders in the backup; %d units sold after the restore", len(backup.orders), c.db.item.sold-backup.item.sold)
}
