package: api
output: api.gen.go
generate:
  models: true
  gin-server: true
compatibility:
  always-prefix-enum-values: true
output-options:
  name-normalizer: ToCamelCaseWithInitialisms
  prefer-skip-optional-pointer: true
  prefer-skip-optional-pointer-with-omitzero: true
  overlay:
    path: overlay.yaml
