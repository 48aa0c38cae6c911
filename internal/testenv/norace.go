//go:build !race

package testenv

// RaceEnabled reports whether this process, and therefore the binary that it builds, uses the race detector.
const RaceEnabled = false
