package testenv

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/require"
)

// Nginx load-balances API nodes with deploy/nginx/nginx.conf. It connects to them from 127.0.0.1.
type Nginx struct {
	*Process
	URL, SecureURL string
}

// StartNginx starts nginx as a reverse proxy for exactly two nodes.
func StartNginx(t T, certificate Certificate, nodes ...*Node) *Nginx {
	t.Helper()
	httpAddress := formatLoopbackAddress(FindFreePort(t))
	httpsAddress := formatLoopbackAddress(FindFreePort(t))
	n := &Nginx{Process: newProcess(t, "nginx"), URL: "http://" + httpAddress, SecureURL: "https://" + httpsAddress}

	// Only the addresses and the certificate paths differ from the production configuration.
	replacements := []string{
		"listen 80 ", "listen " + httpAddress + " ", "listen 443 ", "listen " + httpsAddress + " ",
		"/etc/seckill/tls/cert.pem", certificate.File, "/etc/seckill/tls/key.pem", certificate.KeyFile,
	}
	require.Len(t, nodes, 2, "nodes.conf requires exactly two nodes")
	for i, node := range nodes {
		replacements = append(replacements, fmt.Sprintf("api%d:8080", i+1), strings.TrimPrefix(node.URL, "http://"))
	}
	for _, name := range []string{"nginx.conf", "nodes.conf", "listen.conf"} {
		config, err := os.ReadFile(filepath.Join(FindModuleRoot(t), "deploy", "nginx", name))
		require.NoError(t, err)
		writeFile(t, n.directory, name, strings.NewReplacer(replacements...).Replace(string(config)))
	}

	n.argv = []string{
		findExecutable(t, "nginx"), "-e", "stderr", "-p", n.directory, "-c", filepath.Join(n.directory, "nginx.conf"),
	}
	if os.Geteuid() == 0 {
		// By default the workers switch to a user that cannot access the temporary directory.
		n.argv = append(n.argv, "-g", "user root;")
	}
	n.checkReady = NewClient(t, n.URL).CheckReady
	n.Restart()
	return n
}
