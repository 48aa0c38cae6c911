//go:build faultinjection

package faultinjection

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
	"seckill/internal/testenv"
)

func TestNodes_RecoverFromKill(t *testing.T) {
	t.Run("API node", func(t *testing.T) {
		d := startDeployment(t, testenv.NewServiceStores(t), nil)
		d.runSale(func(s *saleRun) {
			s.injectDuringWrite(s.apiNodes[0].Kill)
			s.requirePurchase(s.apiNodes[1].URL)
			s.apiNodes[0].Launch()
			s.requireRecovery()
		})
	})

	t.Run("worker", func(t *testing.T) {
		d := startDeployment(t, testenv.NewServiceStores(t), nil)
		d.runSale(func(s *saleRun) {
			s.injectDuringWrite(s.worker.Kill)
			s.worker.Launch()
			s.requireRecovery()
		})
	})

	t.Run("embedded node", func(t *testing.T) {
		d := startEmbeddedDeployment(t)
		d.runSale(func(s *saleRun) {
			s.injectDuringWrite(s.worker.Kill)
			s.worker.Launch()
			s.requireRecovery()
		})
	})
}

func TestStartup_MigratesConcurrently(t *testing.T) {
	d := newDeployment(t, testenv.NewServiceStores(t), nil)
	binary := testenv.BuildBinary(t)
	var nodes []*testenv.Node
	for _, roles := range []string{"api", "api", "api,worker", "api,worker", "worker", "worker"} {
		nodes = append(nodes, d.addNode(binary, roles, nil))
	}
	startNodes(nodes...)
	d.runSale(func(s *saleRun) {
		s.injectDuringWrite(nodes[4].Kill)
		s.requireRecovery()
	})
}

func TestClockSkew_UsesRedisTime(t *testing.T) {
	binary := testenv.BuildSkewedBinary(t)
	for _, workerClock := range []string{"fast", "slow"} {
		t.Run("fast and slow API nodes with a "+workerClock+" worker", func(t *testing.T) {
			d := newDeployment(t, testenv.NewServiceStores(t), nil)
			addSkewedNode := func(roles, clock string) *testenv.Node {
				return d.addNode(binary, roles, testenv.Settings{testenv.ClockVariable: clock})
			}
			fastNode := addSkewedNode("api", "fast")
			slowNode := addSkewedNode("api", "slow")
			startNodes(fastNode, slowNode, addSkewedNode("worker", workerClock))
			for node, skew := range map[*testenv.Node]time.Duration{fastNode: time.Minute, slowNode: -time.Minute} {
				response := node.Get("/time").RequireStatus(http.StatusOK)
				systemTime, err := http.ParseTime(response.Header.Get("Date"))
				require.NoError(t, err)
				require.WithinDuration(t, time.Now().Add(skew), systemTime, clockTolerance, "the node's system time")
				reportedTime, err := time.Parse(time.RFC3339, testenv.DecodeJSON[api.Clock](response).Now)
				require.NoError(t, err)
				assert.WithinDuration(t, time.Now(), reportedTime, clockTolerance, "the time that /time reports")
			}
			d.runSale((*saleRun).requireRecovery)

			formatOffset := func(offset time.Duration) string { return time.Now().Add(offset).Format(time.RFC3339) }
			upcomingSale := fastNode.CreateSale(1, testenv.JSON{"startsAt": formatOffset(40 * time.Second)})
			fastNode.CreateBuyers(1)[0].Post("/sales/"+upcomingSale.ID+"/path", nil).RequireProblem(api.ProblemCodeNotStarted)
			for _, node := range d.apiNodes {
				schedule := testenv.JSON{"startsAt": formatOffset(-10 * time.Second), "endsAt": formatOffset(40 * time.Second)}
				openSale := node.CreateSale(1, schedule)
				result := node.CreateBuyers(1)[0].BuyAndWait(openSale.ID, nil)
				assert.Equal(t, api.ResultStatusWon, result.Status)
			}
		})
	}
}
