//go:build race

package testenv

// Race reports whether this process, and so the binary that it builds, runs under the race detector.
const Race = true
