//go:build faultinjection

package faultinjection

import (
	"crypto/rand"
	"database/sql"
	"encoding/base64"
	"encoding/json/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"

	"seckill/api"
	"seckill/internal/testenv"
)

// A deployment is a set of nodes on the same stores, with an endpoint that receives their webhook.
type deployment struct {
	t        *testing.T
	stores   testenv.Stores
	settings testenv.Settings
	apiNodes []*testenv.Node
	worker   *testenv.Node
	// baseURLs are the URLs that buyers use: those of the API nodes, or of proxies in front of them.
	baseURLs []string
	// deliveredEventIDs is the set of events that the webhook endpoint has received.
	deliveredEventIDs sync.Map
	db                *sql.DB // opened by getDB
}

// newDeployment returns a deployment with no nodes.
func newDeployment(t *testing.T, stores testenv.Stores, settings testenv.Settings) *deployment {
	d := &deployment{t: t, stores: stores}
	webhookServer := httptest.NewServer(http.HandlerFunc(d.handleWebhook))
	t.Cleanup(webhookServer.Close)
	d.settings = settings.With(testenv.Settings{
		"SECKILL_WEBHOOK_URL":    webhookServer.URL,
		"SECKILL_WEBHOOK_SECRET": "whsec_" + base64.StdEncoding.EncodeToString([]byte(rand.Text()+rand.Text())),
	})
	return d
}

// startDeployment starts two API nodes and one worker.
func startDeployment(t *testing.T, stores testenv.Stores, settings testenv.Settings) *deployment {
	d := newDeployment(t, stores, settings)
	binary := testenv.BuildBinary(t)
	startNodes(d.addNode(binary, "api", nil), d.addNode(binary, "api", nil), d.addNode(binary, "worker", nil))
	return d
}

// startEmbeddedDeployment starts one node with both roles and embedded stores.
func startEmbeddedDeployment(t *testing.T) *deployment {
	d := newDeployment(t, testenv.NewEmbeddedStores(t), nil)
	startNodes(d.addNode(testenv.BuildBinary(t), "api,worker", nil))
	return d
}

// startNodes launches the nodes concurrently, so that in every test they race to migrate an empty database.
func startNodes(nodes ...*testenv.Node) {
	for _, node := range nodes {
		node.Launch()
	}
	for _, node := range nodes {
		node.WaitUntilReady()
	}
}

// addNode registers a node with roles as its SECKILL_ROLES, and returns it without starting it.
func (d *deployment) addNode(binary, roles string, settings testenv.Settings) *testenv.Node {
	settings = d.settings.With(settings).With(testenv.Settings{"SECKILL_ROLES": roles})
	node := testenv.NewNode(d.t, binary, d.stores, settings, "serve")
	if roles != "api" {
		d.worker = node
	}
	if roles != "worker" {
		d.apiNodes = append(d.apiNodes, node)
		d.baseURLs = append(d.baseURLs, node.URL)
	}
	return node
}

func (d *deployment) listNodes() []*testenv.Node {
	return append([]*testenv.Node{d.worker}, d.apiNodes...)
}

func (d *deployment) handleWebhook(w http.ResponseWriter, r *http.Request) {
	var event api.Event
	err := json.UnmarshalRead(r.Body, &event)
	if err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	d.deliveredEventIDs.Store(event.ID, true)
}

// getDB returns a direct connection to the deployment's database, which it opens on the first call.
func (d *deployment) getDB() *sql.DB {
	if d.db == nil {
		d.db = d.stores.OpenRawDatabase(d.t)
	}
	return d.db
}

// readEventFeed returns all events, and the cursor that follows the last one.
func (d *deployment) readEventFeed() (events []api.Event, endCursor string) {
	const firstPageRoute = "/admin/events?limit=500"
	route := firstPageRoute
	for {
		page := testenv.DecodeJSON[api.EventList](d.apiNodes[0].Admin.Get(route).RequireStatus(http.StatusOK))
		if len(page.Items) == 0 {
			return events, page.NextCursor
		}
		events = append(events, page.Items...)
		route = firstPageRoute + "&cursor=" + page.NextCursor
	}
}
