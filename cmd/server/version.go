package main

import (
	"fmt"
	"runtime"
)

// version is set at link time with -X main.version.
var version = "dev"

type versionCommand struct{}

// Run prints the versions of Seckill and of the Go runtime.
func (versionCommand) Run() error {
	_, err := fmt.Println("seckill", version, runtime.Version())
	return err
}
