package openapi

import (
	"github.com/getkin/kin-openapi/openapi3"

	"seckill/internal/domain"
)

// newSchemaViolationError returns a validation error for field, with the reason and the limit of the violated keyword.
func newSchemaViolationError(field string, violation *openapi3.SchemaError) *domain.Error {
	err := domain.NewValidationError(field, "%s", violation.Reason)
	schema := violation.Schema
	switch violation.SchemaField {
	case "required":
		return err.WithReason(domain.ReasonRequired)
	case "type", "nullable":
		return err.WithReason(domain.ReasonWrongType)
	case "enum":
		return err.WithReason(domain.ReasonUnknownValue)
	case "minLength":
		if schema.MinLength == 1 {
			return err.WithReason(domain.ReasonRequired)
		}
		return err.WithLimit(domain.ReasonTooShort, int64(schema.MinLength))
	case "maxLength":
		return err.WithLimit(domain.ReasonTooLong, int64(*schema.MaxLength))
	case "minimum":
		return err.WithLimit(domain.ReasonBelowMinimum, int64(*schema.Min))
	case "maximum":
		return err.WithLimit(domain.ReasonAboveMaximum, int64(*schema.Max))
	case "minItems":
		return err.WithLimit(domain.ReasonTooFewItems, int64(schema.MinItems))
	case "maxItems":
		return err.WithLimit(domain.ReasonTooManyItems, int64(*schema.MaxItems))
	default:
		return err
	}
}
