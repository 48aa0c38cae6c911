//go:build faultinjection

package faultinjection

import (
	"crypto/tls"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

func TestNginx_ProxiesAPINodes(t *testing.T) {
	certificate := testenv.NewCertificate(t)
	d := startDeployment(t, testenv.NewServiceStores(t), testenv.Settings{
		"SECKILL_TRUSTED_PROXIES": "127.0.0.1", "SECKILL_ACCESS_LIMITS": "login=2/600s",
	})
	nginx := testenv.StartNginx(t, certificate, d.apiNodes...)
	d.baseURLs = []string{nginx.URL}

	s := d.runSale(func(s *saleRun) {
		for _, node := range s.listNodes() {
			buyers := s.allocateBuyers(2 * burstSize)
			s.startScenario(loadgen.Scenario{Buyers: buyers, Rate: 2 * burstSize, OnFinal: s.simulatePaymentMix})
			assert.Zero(t, node.Stop(), "exit code after SIGTERM")
			node.Restart()
		}
		s.requireRecovery()
	})

	t.Run("rolling restart fails no request", func(t *testing.T) { assert.Zero(t, s.history.countFailedRequests()) })

	// newClientFrom returns a client whose source address is 127.0.0.lastOctet.
	newClientFrom := func(t *testing.T, lastOctet byte, url string) testenv.Client {
		client := newLoopbackClient(t, lastOctet, url)
		transport := client.HTTP.Transport.(*http.Transport)
		transport.TLSClientConfig = &tls.Config{RootCAs: certificate.Roots}
		return client
	}

	t.Run("terminates TLS and hides the metrics", func(t *testing.T) {
		client := newClientFrom(t, 1, nginx.SecureURL)
		directResponse := d.apiNodes[0].WithT(t).Get("/sales/" + s.sale.ID).RequireStatus(http.StatusOK)
		proxiedResponse := client.Get("/sales/" + s.sale.ID)
		assert.Equal(t, testenv.DecodeJSON[api.Sale](directResponse).ID, testenv.DecodeJSON[api.Sale](proxiedResponse).ID)
		client.WithoutBasePath().WithToken(testenv.AdminKey).Get("/metrics").RequireStatus(http.StatusNotFound)
	})

	t.Run("forged X-Forwarded-For does not bypass the rate limit", func(t *testing.T) {
		expectedCodes := []api.ProblemCode{api.ProblemCodeUnauthorized, api.ProblemCodeUnauthorized, api.ProblemCodeRateLimited}
		for urlIndex, url := range []string{nginx.URL, nginx.SecureURL, d.apiNodes[0].URL} {
			client := newClientFrom(t, byte(10+urlIndex), url)
			for requestIndex, expectedCode := range expectedCodes {
				forgedAddress := fmt.Sprint("127.0.1.", 10*urlIndex+requestIndex)
				credentials := testenv.JSON{"mobile": fmt.Sprint("138000001", urlIndex, requestIndex), "password": "no such account"}
				client.WithHeader("X-Forwarded-For", forgedAddress).Post("/auth/login", credentials).RequireProblem(expectedCode)
			}
		}
	})
}

func TestNginx_ForwardsLargeTokenAndUsesNewConnectionPerPost(t *testing.T) {
	const requestCount = 20
	upstream := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Peer-Address", r.RemoteAddr)
		w.Header().Set("Received-Length", strconv.Itoa(len(r.Header.Get("Authorization"))))
	}))
	t.Cleanup(upstream.Close)
	node := &testenv.Node{Client: testenv.NewClient(t, upstream.URL)}
	nginx := testenv.StartNginx(t, testenv.NewCertificate(t), node, node)
	client := testenv.NewClient(t, nginx.URL).WithoutBasePath()

	peerAddresses := map[string]bool{}
	for range requestCount {
		peerAddresses[client.Post("/api/v1/admin/sales", nil).RequireStatus(http.StatusOK).Header.Get("Peer-Address")] = true
	}
	assert.Len(t, peerAddresses, requestCount, "upstream connections")

	response := client.WithHeader("Authorization", strings.Repeat("a", 30_000)).Get("/api/v1/me").RequireStatus(http.StatusOK)
	assert.Equal(t, "30000", response.Header.Get("Received-Length"))
}
