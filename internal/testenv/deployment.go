package testenv

import (
	"context"
	"flag"
	"net/http"

	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/loadgen"
)

// A Deployment is two nodes on real servers, or one node in embedded mode, so that a two-node test runs in both modes.
type Deployment struct {
	Stores       Stores
	nodeA, nodeB *Node
}

// StartDeployment starts the nodes on stores, with a small captcha pool unless settings override it.
func StartDeployment(t T, stores Stores, settings Settings) *Deployment {
	t.Helper()
	settings = Settings{"SECKILL_CAPTCHA_POOL": "8"}.With(settings)
	first := StartNode(t, stores, settings)
	d := &Deployment{Stores: stores, nodeA: first, nodeB: first}
	if stores.MySQL != "" {
		d.nodeB = StartNode(t, stores, settings)
	}
	return d
}

// RunTests is the body of a TestMain whose tests share d. The tests mostly wait on I/O, so 8 run in parallel regardless
// of the CPU count.
func (d *Deployment) RunTests(runTests func() int) {
	RunMain(func(t T) {
		require.NoError(t, flag.Set("test.parallel", "8"))
		*d = *StartDeployment(t, NewStores(t), nil)
		if runTests() != 0 {
			t.FailNow()
		}
	})
}

// GetNodes returns both nodes, with clients that report failures to t. In embedded mode they are the same process.
func (d *Deployment) GetNodes(t T) (nodeA, nodeB *Node) {
	bindNode := func(n *Node) *Node {
		return &Node{Process: n.Process, Client: n.WithT(t), Admin: n.Admin.WithT(t)}
	}
	return bindNode(d.nodeA), bindNode(d.nodeB)
}

// RunBuyers runs scenario with buyerCount new buyers across all nodes, and returns the load generator's report.
func (d *Deployment) RunBuyers(t T, buyerCount int, scenario loadgen.Scenario) *loadgen.Report {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*DefaultTimeout)
	defer cancel()
	client := loadgen.NewClient(AdminKey, d.nodeA.URL, d.nodeB.URL)
	defer client.Close()
	var err error
	scenario.Buyers, err = client.CreateBuyers(ctx, scenario.Sale.ID+"-", buyerCount)
	require.NoError(t, err)
	report, err := client.RunScenario(ctx, scenario)
	require.NoError(t, err)
	return report
}

// PostSaleAction applies action, which is "pause", "resume" or "close", to a sale.
func (n *Node) PostSaleAction(saleID, action string) {
	n.test.Helper()
	n.Admin.Post("/admin/sales/"+saleID+"/"+action, nil).RequireStatus(http.StatusOK)
}

// SetStock sets the total stock of the sale's item whose code is SKU.
func (n *Node) SetStock(saleID string, total int) {
	n.test.Helper()
	n.Admin.Put("/admin/sales/"+saleID+"/items/"+SKU+"/stock", JSON{"total": total}).RequireStatus(http.StatusOK)
}

// WaitForSaleStatus polls the node until the sale has the given status, and returns the sale.
func (n *Node) WaitForSaleStatus(saleID string, status api.SaleStatus) (sale api.Sale) {
	n.test.Helper()
	WaitUntil(n.test, "the sale to be "+string(status), func() bool {
		sale = DecodeJSON[api.Sale](n.Get("/sales/" + saleID).RequireStatus(http.StatusOK))
		return sale.Status == status
	})
	return sale
}
