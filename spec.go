// Package seckill embeds the OpenAPI spec, which go:embed can reach only from this directory.
package seckill

import _ "embed"

// OpenAPISpec is openapi.yaml.
//
//go:embed openapi.yaml
var OpenAPISpec []byte
