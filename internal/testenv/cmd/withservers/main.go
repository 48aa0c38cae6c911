// Withservers starts private MySQL, Redis and RabbitMQ servers, runs a command, and stops the servers when it exits.
//
//	withservers go test ./...                    the tests share the servers, each with its own database
//	withservers -settings bin/seckill serve      the command gets the SECKILL_* settings for one database
package main

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"seckill/internal/testenv"
)

func main() {
	exportSettings := flag.Bool("settings", false, "export SECKILL_MYSQL_DSN, the other addresses and random secrets")
	flag.Parse()
	if flag.NArg() == 0 {
		flag.Usage()
		os.Exit(2)
	}
	testenv.RunMain(func(t testenv.T) {
		t.Logf("Starting private MySQL, Redis and RabbitMQ servers")
		servers := testenv.StartServers(t)
		settings := servers.ToSharedSettings()
		if *exportSettings {
			stores := testenv.Stores{
				MySQL: testenv.CreateDatabase(t, servers.MySQL.DSN), Redis: servers.Redis.URL, AMQP: servers.RabbitMQ.URL,
			}
			settings = stores.ToSettings().With(testenv.GetSecretSettings())
		}
		err := runCommand(flag.Args(), settings)
		if err != nil {
			t.Logf("%s: %v", flag.Arg(0), err)
			// Exit directly, because failing t would print server logs that are unrelated to the command's failure. The
			// reapers stop the servers and remove their directories.
			os.Exit(1)
		}
	})
}

// runCommand runs argv and waits for it to exit even after a signal, so that the servers stay up during its graceful
// shutdown.
func runCommand(argv []string, settings testenv.Settings) error {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), settings.Environ()...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM)
	err := cmd.Start()
	if err != nil {
		return fmt.Errorf("start command: %w", err)
	}
	go func() {
		for received := range signals {
			// The terminal has already sent its SIGINT to the command.
			if received == syscall.SIGTERM {
				_ = cmd.Process.Signal(received)
			}
		}
	}()
	return cmd.Wait()
}
