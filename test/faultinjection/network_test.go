//go:build faultinjection

package faultinjection

import (
	"testing"
	"time"

	"seckill/internal/testenv"
	"seckill/internal/testenv/faultproxy"
)

const networkFaultDuration = 6 * time.Second

func TestReplies_RecoversFromDropsAndDelays(t *testing.T) {
	faults := []struct {
		name     string
		addToxic func(*faultproxy.Proxy)
	}{
		{"dropped", (*faultproxy.Proxy).DropReplies},
		// The range includes the server's timeouts, so some replies arrive before their timeout and others after it.
		{"delayed", func(proxy *faultproxy.Proxy) { proxy.DelayReplies(500*time.Millisecond, 4500*time.Millisecond) }},
	}
	for _, fault := range faults {
		for _, store := range []struct{ name, setting string }{
			{"Redis", "SECKILL_REDIS_URL"}, {"RabbitMQ", "SECKILL_AMQP_URL"}, {"MySQL", "SECKILL_MYSQL_DSN"},
		} {
			t.Run(fault.name+" from "+store.name, func(t *testing.T) {
				stores := testenv.NewServiceStores(t)
				proxy := faultproxy.NewProxy(t, stores.ToSettings()[store.setting])
				d := startDeployment(t, stores, testenv.Settings{store.setting: proxy.Address})
				runSaleWithNetworkFault(d, fault.addToxic, proxy)
			})
		}

		t.Run(fault.name+" to buyers", func(t *testing.T) {
			d := startDeployment(t, testenv.NewServiceStores(t), nil)
			var proxies []*faultproxy.Proxy
			for i, baseURL := range d.baseURLs {
				proxy := faultproxy.NewProxy(t, baseURL)
				proxies = append(proxies, proxy)
				d.baseURLs[i] = proxy.Address
			}
			runSaleWithNetworkFault(d, fault.addToxic, proxies...)
		})
	}
}

// runSaleWithNetworkFault applies addToxic to each proxy for networkFaultDuration.
func runSaleWithNetworkFault(d *deployment, addToxic func(*faultproxy.Proxy), proxies ...*faultproxy.Proxy) {
	d.runSale(func(s *saleRun) {
		s.injectDuringWrite(func() {
			for _, proxy := range proxies {
				addToxic(proxy)
			}
		})
		time.Sleep(networkFaultDuration)
		for _, proxy := range proxies {
			proxy.RemoveToxics()
		}
		s.requireRecovery()
	})
}
