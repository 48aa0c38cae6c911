package presenter

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
)

// marshalOptions replaces invalid UTF-8 with U+FFFD, so that one corrupt stored string cannot fail a whole response.
var marshalOptions = jsontext.AllowInvalidUTF8(true)

// MarshalJSON encodes an API object for a response, a cached body or an event. A nil slice is encoded as []. Passing a
// pointer as value saves a copy.
func MarshalJSON(value any) ([]byte, error) {
	encoded, err := json.Marshal(value, marshalOptions)
	if err != nil {
		return nil, fmt.Errorf("encode %T as JSON: %w", value, err)
	}
	return encoded, nil
}
