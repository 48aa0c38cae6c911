package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	amqp "github.com/rabbitmq/amqp091-go"
	"github.com/stretchr/testify/require"
)

// RabbitMQ is a private RabbitMQ node.
type RabbitMQ struct {
	*Process
	Port int
	URL  string

	nodeName string
}

// StartRabbitMQ starts one node. Each of settings is a line of rabbitmq.conf.
func StartRabbitMQ(t T, settings ...string) *RabbitMQ {
	t.Helper()
	r := newRabbitMQ(t, startPortMapper(t), settings)
	r.Restart()
	return r
}

// startPortMapper starts epmd, the Erlang port mapper, on loopback and returns its port. Otherwise RabbitMQ starts one
// that listens on every interface and outlives the test.
func startPortMapper(t T) int {
	t.Helper()
	p := newProcess(t, "epmd")
	port := FindFreePort(t)
	p.argv = []string{findExecutable(t, "epmd"), "-address", "127.0.0.1", "-port", strconv.Itoa(port)}
	p.checkReady = func() error { return checkTCPConnect(formatLoopbackAddress(port)) }
	p.Restart()
	return port
}

func newRabbitMQ(t T, portMapperPort int, settings []string) *RabbitMQ {
	t.Helper()
	r := &RabbitMQ{Process: newProcess(t, "rabbitmq"), Port: FindFreePort(t)}
	r.URL = fmt.Sprintf("amqp://seckill:%s@%s/", serverPassword, formatLoopbackAddress(r.Port))
	r.nodeName = fmt.Sprintf("rabbit%d@localhost", r.Port)
	r.argv = []string{findExecutable(t, "rabbitmq-server")}

	writeFile(t, r.directory, ".erlang.cookie", serverPassword)
	config := writeFile(t, r.directory, "rabbitmq.conf", strings.Join(append([]string{
		"listeners.tcp.1 = " + formatLoopbackAddress(r.Port), "default_user = seckill", "default_pass = " + serverPassword,
	}, settings...), "\n")+"\n")
	const loopbackOnly = "-kernel inet_dist_use_interface {127,0,0,1}"
	// By default idle Erlang schedulers busy-wait, which takes CPU time from the system under test.
	const disableBusyWait = "+sbwt none +sbwtdcpu none +sbwtdio none"
	r.env = []string{
		"PATH=" + filepath.Dir(findExecutable(t, "erl")) + string(os.PathListSeparator) + os.Getenv("PATH"),
		"HOME=" + r.directory, "LANG=C.UTF-8",
		"ERL_EPMD_ADDRESS=127.0.0.1", fmt.Sprint("ERL_EPMD_PORT=", portMapperPort),
		"RABBITMQ_NODENAME=" + r.nodeName, fmt.Sprint("RABBITMQ_DIST_PORT=", FindFreePort(t)),
		"RABBITMQ_CONFIG_FILE=" + config,
		"RABBITMQ_CONF_ENV_FILE=" + writeFile(t, r.directory, "rabbitmq-env.conf", ""),
		"RABBITMQ_ADVANCED_CONFIG_FILE=" + writeFile(t, r.directory, "advanced.config", "[].\n"),
		"RABBITMQ_ENABLED_PLUGINS_FILE=" + writeFile(t, r.directory, "enabled_plugins", "[].\n"),
		"RABBITMQ_MNESIA_BASE=" + filepath.Join(r.directory, "data"), "RABBITMQ_LOG_BASE=" + r.directory, "RABBITMQ_LOGS=-",
		"RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS=" + disableBusyWait + " " + loopbackOnly,
		"RABBITMQ_CTL_ERL_ARGS=" + disableBusyWait + " " + loopbackOnly,
	}
	r.checkReady = func() error {
		conn, err := amqp.Dial(r.URL)
		if err != nil {
			return err
		}
		return conn.Close()
	}
	return r
}

// RunControlCommand runs rabbitmqctl against the node and returns its output.
func (r *RabbitMQ) RunControlCommand(args ...string) string {
	r.t.Helper()
	cmd := exec.Command(findExecutable(r.t, "rabbitmqctl"), args...)
	cmd.Dir = r.directory
	cmd.Env = r.env
	return runToCompletion(r.t, cmd)
}

// OpenChannel opens a channel on a new connection to url, which is closed when the test ends.
func OpenChannel(t T, url string) *amqp.Channel {
	t.Helper()
	conn, err := amqp.Dial(url)
	require.NoError(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	channel, err := conn.Channel()
	require.NoError(t, err)
	return channel
}

// StartRabbitMQCluster starts three nodes, so that a quorum queue tolerates the loss of any one.
func StartRabbitMQCluster(t T) []*RabbitMQ {
	t.Helper()
	portMapperPort := startPortMapper(t)
	nodes := make([]*RabbitMQ, 3)
	for i := range nodes {
		nodes[i] = newRabbitMQ(t, portMapperPort, nil)
	}
	RunConcurrently(t, nodes[0].Restart, nodes[1].Restart, nodes[2].Restart)
	for _, node := range nodes[1:] {
		node.RunControlCommand("stop_app")
		node.RunControlCommand("join_cluster", nodes[0].nodeName)
		node.RunControlCommand("start_app")
		node.WaitUntilReady()
	}
	return nodes
}
