// Package api holds the Go types and the server interface generated from openapi.yaml.
package api

//go:generate go tool oapi-codegen -config codegen.yaml ../openapi.yaml
