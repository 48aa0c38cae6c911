//go:build faultinjection

package faultinjection

import (
	"crypto/tls"
	"strings"
	"testing"

	"github.com/go-sql-driver/mysql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

func TestTLS_VerifiesStoreCertificates(t *testing.T) {
	certificate := testenv.NewCertificate(t)
	tlsStores := testenv.StartSecureStores(t, certificate)

	t.Run("sale over TLS to all three stores", func(t *testing.T) {
		d := startDeployment(t, tlsStores, testenv.Settings{"SECKILL_TLS_CA_FILE": certificate.CAFile})
		require.NoError(t, mysql.RegisterTLSConfig("checker", &tls.Config{RootCAs: certificate.Roots}))
		d.db = testenv.OpenSQL(t, strings.Replace(tlsStores.MySQL, "tls=true", "tls=checker", 1))
		d.runSale((*saleRun).requireRecovery)
	})

	otherCertificate := testenv.NewCertificate(t)
	for _, setting := range []string{"SECKILL_MYSQL_DSN", "SECKILL_REDIS_URL", "SECKILL_AMQP_URL"} {
		t.Run("untrusted certificate is rejected for "+setting, func(t *testing.T) {
			settings := testenv.Settings{setting: tlsStores.ToSettings()[setting], "SECKILL_TLS_CA_FILE": otherCertificate.CAFile}
			output, exitCode := testenv.RunCommand(t, testenv.NewServiceStores(t), settings, "serve")
			assert.NotZero(t, exitCode)
			assert.Contains(t, output, setting)
			assert.Contains(t, output, "certificate")
		})
	}
}
