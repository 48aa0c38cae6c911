package openapi

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"strconv"
	"unicode/utf8"

	"github.com/getkin/kin-openapi/openapi3"

	"seckill/internal/domain"
)

const (
	// maxNestingDepth and maxStoredValueCount are several times what the largest valid body needs.
	maxNestingDepth     = 32
	maxStoredValueCount = 5000
)

var (
	errNestedTooDeeply = domain.NewValidationError("body", "has more than %d levels of nesting", maxNestingDepth)
	errTooManyValues   = domain.NewValidationError("body", "has more than %d values", maxStoredValueCount)
)

// parseOptions accept what JavaScript's JSON.parse accepts: an escaped lone surrogate, which becomes U+FFFD, and a
// repeated name, whose last value replaces the earlier ones.
var parseOptions = json.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))

// unconstrainedSchema applies to a value for which the spec declares no schema.
var unconstrainedSchema = openapi3.NewSchema()

// bodyParser builds the tree that the validator inspects, and validates nothing itself. Of a part that the schema
// forbids, it stores just enough for the validator to report the same violation, so the size of the tree is bounded by
// the schema and not by the body.
type bodyParser struct {
	schema *openapi3.Schema

	tree             any
	storedValueCount int
	// hasRemovedNull is true if tree omits a null property of the body.
	hasRemovedNull bool
}

func (p *bodyParser) parseBody(body []byte) error {
	if !utf8.Valid(body) {
		return domain.NewValidationError("body", "is not UTF-8")
	}
	err := json.Unmarshal(body, p, parseOptions)
	if err == nil {
		return nil
	}
	if validationErr, ok := errors.AsType[*domain.Error](err); ok {
		return validationErr
	}
	if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return domain.NewValidationError("body", "is not JSON: %s, at byte %d", syntaxErr.Err, syntaxErr.ByteOffset)
	}
	return domain.NewValidationError("body", "is not JSON")
}

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (p *bodyParser) UnmarshalJSONFrom(decoder *jsontext.Decoder) (err error) {
	p.tree, err = p.parseValue(decoder, p.schema)
	return err
}

func (p *bodyParser) parseValue(decoder *jsontext.Decoder, schema *openapi3.Schema) (any, error) {
	p.storedValueCount++
	if p.storedValueCount > maxStoredValueCount {
		return nil, errTooManyValues
	}
	switch decoder.PeekKind() {
	case jsontext.KindBeginObject:
		if !schema.Type.Permits(openapi3.TypeObject) {
			return map[string]any{}, skipValue(decoder)
		}
		return p.parseObject(decoder, schema)
	case jsontext.KindBeginArray:
		if !schema.Type.Permits(openapi3.TypeArray) {
			return []any{}, skipValue(decoder)
		}
		return p.parseArray(decoder, schema)
	case jsontext.KindNumber:
		return readNumber(decoder)
	default:
		return readStringOrLiteral(decoder)
	}
}

// parseObject omits each null property that schema does not declare nullable, because many clients send null for an
// absent value. Of the forbidden names it stores the first in sorted order, which is the one that an error reports.
func (p *bodyParser) parseObject(decoder *jsontext.Decoder, schema *openapi3.Schema) (map[string]any, error) {
	if err := consumeToken(decoder); err != nil {
		return nil, err
	}
	object := map[string]any{}
	var forbiddenName *string
	for decoder.PeekKind() != jsontext.KindEndObject {
		nameToken, err := decoder.ReadToken()
		if err != nil {
			return nil, err
		}
		name := nameToken.String()
		property := schema.Properties[name]
		if property == nil && forbidsAdditionalProperties(schema) {
			if forbiddenName == nil || name < *forbiddenName {
				forbiddenName = new(name)
			}
			if err := skipValue(decoder); err != nil {
				return nil, err
			}
			continue
		}
		value, err := p.parseValue(decoder, resolveSchema(property))
		if err != nil {
			return nil, err
		}
		object[name] = value
		if value == nil && property != nil && !property.Value.Nullable {
			delete(object, name)
			p.hasRemovedNull = true
		}
	}
	if forbiddenName != nil {
		object[*forbiddenName] = nil
	}
	return object, consumeToken(decoder)
}

// parseArray stores at most one element more than schema allows.
func (p *bodyParser) parseArray(decoder *jsontext.Decoder, schema *openapi3.Schema) ([]any, error) {
	if err := consumeToken(decoder); err != nil {
		return nil, err
	}
	array := []any{}
	for decoder.PeekKind() != jsontext.KindEndArray {
		if schema.MaxItems != nil && uint64(len(array)) > *schema.MaxItems {
			if err := skipValue(decoder); err != nil {
				return nil, err
			}
			continue
		}
		element, err := p.parseValue(decoder, resolveSchema(schema.Items))
		if err != nil {
			return nil, err
		}
		array = append(array, element)
	}
	return array, consumeToken(decoder)
}

func readNumber(decoder *jsontext.Decoder) (float64, error) {
	literal, err := decoder.ReadValue()
	if err != nil {
		return 0, err
	}
	number, err := strconv.ParseFloat(string(literal), 64)
	if err != nil {
		offset := decoder.InputOffset() - int64(len(literal))
		return 0, domain.NewValidationError("body", "has a number that is out of range, at byte %d", offset)
	}
	return number, nil
}

func readStringOrLiteral(decoder *jsontext.Decoder) (any, error) {
	token, err := decoder.ReadToken()
	if err != nil {
		return nil, err
	}
	switch token.Kind() {
	case jsontext.KindString:
		return token.String(), nil
	case jsontext.KindTrue, jsontext.KindFalse:
		return token.Bool(), nil
	default:
		return nil, nil
	}
}

// skipValue is like Decoder.SkipValue, but enforces maxNestingDepth.
func skipValue(decoder *jsontext.Decoder) error {
	initialDepth := decoder.StackDepth()
	for {
		if err := consumeToken(decoder); err != nil {
			return err
		}
		if decoder.StackDepth() == initialDepth {
			return nil
		}
	}
}

// consumeToken discards the next token, and enforces maxNestingDepth.
func consumeToken(decoder *jsontext.Decoder) error {
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	if decoder.StackDepth() > maxNestingDepth {
		return errNestedTooDeeply
	}
	return nil
}

func resolveSchema(reference *openapi3.SchemaRef) *openapi3.Schema {
	if reference == nil {
		return unconstrainedSchema
	}
	return reference.Value
}

func forbidsAdditionalProperties(schema *openapi3.Schema) bool {
	isAllowed := schema.AdditionalProperties.Has
	return isAllowed != nil && !*isAllowed
}
