package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	"seckill/internal/testenv"
)

// prepareCommandDurations measures each CLI command once against the running node, and then the node's startup.
func prepareCommandDurations(env *benchmarkEnv) runFunc {
	return func() []measurement {
		var measurements []measurement
		measureTask := func(title string, task func()) {
			startedAt := time.Now()
			task()
			measurements = append(measurements, measurement{title: title, value: time.Since(startedAt).Seconds(), unit: "s"})
		}
		settings := testenv.Settings{"SECKILL_LISTEN": strings.TrimPrefix(env.node.URL, "http://")}
		// extraArgs are omitted from the title.
		measureCommand := func(commandLine string, extraArgs ...string) {
			args := append(strings.Fields(commandLine), extraArgs...)
			measureTask("`seckill "+commandLine+"`", func() {
				process := testenv.NewNode(env, env.binary, env.stores, settings, args...)
				process.Launch()
				exitCode := process.Wait()
				require.Zero(env, exitCode, process.ReadLog())
			})
		}
		measureLoadTest := func(buyerCount, stock int) {
			measureCommand(fmt.Sprintf("rehearse --starts-in=0s --buyers=%d --stock=%d", buyerCount, stock), "--url", env.node.URL)
		}

		measureCommand("version")
		measureCommand("healthcheck")
		measureCommand("audit")
		measureLoadTest(100, 10)
		measureLoadTest(env.scaleCount(100_000), env.scaleCount(1000))
		env.node.Stop()
		measureTask("`seckill serve`, until it is ready", env.node.Restart)
		env.node.Stop()
		measureCommand("restored")
		measureTask("`seckill serve` after `restored`, which rebuilds the Redis state of every sale", env.node.Restart)
		return measurements
	}
}
