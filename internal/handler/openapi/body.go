package openapi

import (
	"bytes"
	"encoding/json/v2"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/getkin/kin-openapi/openapi3"

	"seckill/internal/domain"
)

const (
	byteOrderMark = "\uFEFF"
	// maxReportedNameLength is the number of characters of an unknown name that an error repeats.
	maxReportedNameLength = 64
)

// DecodeBody validates body against the operation's schema, applies the schema's defaults and decodes the result.
// An optional body that is empty or null gives the zero Input.
func (o *Operation) DecodeBody[Input any](body []byte) (input Input, err error) {
	body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte(byteOrderMark)))
	if len(body) == 0 || string(body) == "null" {
		if o.bodyRequired {
			return input, domain.NewValidationError("body", "is required").WithReason(domain.ReasonRequired)
		}
		return input, nil
	}
	parser := bodyParser{schema: o.bodySchema}
	if err := parser.parseBody(body); err != nil {
		return input, err
	}
	hasAppliedDefault := false
	recordDefault := openapi3.DefaultsSet(func() { hasAppliedDefault = true })
	if err := o.bodySchema.VisitJSON(parser.tree, openapi3.VisitAsRequest(), recordDefault); err != nil {
		return input, newBodyError(err)
	}
	if hasAppliedDefault || parser.hasRemovedNull {
		return convertTree[Input](parser.tree)
	}
	// Strict decoding fails on a repeated name, a lone surrogate or an integer such as 2.0, which the tree has normalized.
	if err := json.Unmarshal(body, &input); err != nil {
		return convertTree[Input](parser.tree)
	}
	return input, nil
}

// convertTree converts a validated tree to an Input, by way of JSON.
func convertTree[Input any](tree any) (input Input, err error) {
	encoded, err := json.Marshal(tree)
	if err != nil {
		return input, fmt.Errorf("encode a validated %T: %w", input, err)
	}
	if err := json.Unmarshal(encoded, &input); err != nil {
		return input, fmt.Errorf("decode a validated %T: %w", input, err)
	}
	return input, nil
}

// newBodyError converts a schema violation into a validation error that names the field.
func newBodyError(cause error) error {
	schemaErr, ok := errors.AsType[*openapi3.SchemaError](cause)
	if !ok {
		return domain.NewValidationError("body", "does not match the schema")
	}
	path := formatFieldPath(schemaErr.JSONPointer())
	if name, found := findUnknownProperty(schemaErr); found {
		field := fmt.Sprintf("%s.%.*s", path, maxReportedNameLength, name)
		return domain.NewValidationError(strings.TrimPrefix(field, "."), "is not a field of this request").
			WithReason(domain.ReasonUnknownField)
	}
	if path == "" {
		path = "body"
	}
	return newSchemaViolationError(path, schemaErr)
}

// findUnknownProperty returns the first name, in sorted order, that the rejected object has and its schema forbids.
func findUnknownProperty(schemaErr *openapi3.SchemaError) (name string, found bool) {
	object, isObject := schemaErr.Value.(map[string]any)
	if !isObject || !forbidsAdditionalProperties(schemaErr.Schema) {
		return "", false
	}
	for _, name := range slices.Sorted(maps.Keys(object)) {
		if schemaErr.Schema.Properties[name] == nil {
			return name, true
		}
	}
	return "", false
}

// formatFieldPath formats the tokens of a JSON pointer like items[0].stock.
func formatFieldPath(tokens []string) string {
	var path strings.Builder
	for _, token := range tokens {
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + token)
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
