// Package upgrade tests that the current build opens the data of each release, and keeps the release's public names.
//
// The tests have the build tag upgrade, and need the real servers and the Git history:
//
//	go run ./internal/testenv/cmd/withservers go test -tags upgrade ./test/upgrade
//
// Each release in CHANGELOG.md has a row in the releases table. If a migration transforms or depends on data that
// createDataset does not write, write it there too, for the releases that support it.
package upgrade
