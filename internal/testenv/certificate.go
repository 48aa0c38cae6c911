package testenv

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"net"
	"time"

	"github.com/stretchr/testify/require"
)

// A Certificate is a server certificate for one host, signed by its own CA. The files are PEM-encoded.
type Certificate struct {
	CAFile, File, KeyFile string
	Roots                 *x509.CertPool
}

// NewCertificate generates a certificate for 127.0.0.1.
func NewCertificate(t T) Certificate {
	t.Helper()
	return NewHostCertificate(t, "127.0.0.1")
}

// NewHostCertificate generates a CA and a server certificate for host, a DNS name or an IP address. Both are valid for
// 24 hours.
func NewHostCertificate(t T, host string) Certificate {
	t.Helper()
	directory := CreateTempDirectory(t)
	notBefore := time.Now().Add(-time.Hour)
	notAfter := time.Now().Add(24 * time.Hour)
	writePEM := func(name, blockType string, der []byte) string {
		return writeFile(t, directory, name, string(pem.EncodeToMemory(&pem.Block{Type: blockType, Bytes: der})))
	}
	caKey, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	require.NoError(t, err)

	certificate := Certificate{Roots: x509.NewCertPool()}
	ca := &x509.Certificate{
		Subject: pkix.Name{CommonName: "Seckill test authority"}, NotBefore: notBefore, NotAfter: notAfter,
		IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	der, err := x509.CreateCertificate(rand.Reader, ca, ca, caKey.Public(), caKey)
	require.NoError(t, err)
	certificate.CAFile = writePEM("ca.pem", "CERTIFICATE", der)
	ca, err = x509.ParseCertificate(der)
	require.NoError(t, err)
	certificate.Roots.AddCert(ca)

	server := &x509.Certificate{
		Subject: pkix.Name{CommonName: host}, NotBefore: notBefore, NotAfter: notAfter,
		ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	if ip := net.ParseIP(host); ip != nil {
		server.IPAddresses = []net.IP{ip}
	} else {
		server.DNSNames = []string{host}
	}
	der, err = x509.CreateCertificate(rand.Reader, server, ca, key.Public(), caKey)
	require.NoError(t, err)
	certificate.File = writePEM("cert.pem", "CERTIFICATE", der)
	der, err = x509.MarshalPKCS8PrivateKey(key)
	require.NoError(t, err)
	certificate.KeyFile = writePEM("key.pem", "PRIVATE KEY", der)
	return certificate
}
