// Package frontend embeds the build output of the storefront and the console.
package frontend

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var distFS embed.FS

// Site returns the files of dist/site. It has no index.html if `npm run build` did not run before `go build`.
func Site() (fs.FS, error) { return fs.Sub(distFS, "dist/site") }
