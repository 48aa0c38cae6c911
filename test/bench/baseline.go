package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/gin-gonic/gin"
	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

const baselineRoute = "/baseline"

// serveBaseline serves 300 bytes of constant JSON from a bare Gin handler, until its standard input is closed.
func serveBaseline(address string) error {
	body := []byte(`{"text":"` + strings.Repeat("x", 289) + `"}`)
	gin.SetMode(gin.ReleaseMode)
	router := gin.New()
	router.GET("/api/v1"+baselineRoute, func(c *gin.Context) { c.Data(http.StatusOK, "application/json", body) })
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		os.Exit(0)
	}()
	return router.Run(address)
}

// A baselineServer is a child process that runs serveBaseline.
type baselineServer struct{ url string }

func startBaseline(t testenv.T) baselineServer {
	executable, err := os.Executable()
	require.NoError(t, err)
	address := fmt.Sprintf("127.0.0.1:%d", testenv.FindFreePort(t))
	cmd := exec.CommandContext(context.Background(), executable, "--serve-baseline", address)
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() {
		require.NoError(t, stdin.Close())
		require.NoError(t, cmd.Wait())
	})
	testenv.WaitForSuccess(t, "the baseline server to listen", func() error {
		conn, err := net.Dial("tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	})
	return baselineServer{url: "http://" + address}
}

// measureRate returns the median requests per second. It is called for each row, because machine speed drifts.
func (s baselineServer) measureRate(env *benchmarkEnv, connectionCount int) float64 {
	spec := loadSpec{
		url: s.url, requests: []request{{method: http.MethodGet, route: baselineRoute}},
		duration: time.Second, connectionCount: cmp.Or(connectionCount, defaultConnectionCount),
	}
	samples := make([]measurement, env.Runs)
	for i := range samples {
		send := env.prepareLoad(spec)
		result := send()
		require.Zero(env, result.ErrorCount+result.SocketErrorCount, "baseline error count")
		samples[i].value = result.computeRate()
	}
	return summarizeSamples(samples).median.value
}
