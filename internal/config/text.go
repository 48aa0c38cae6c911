package config

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// trimValue removes surrounding whitespace from value, and the byte-order mark of a file that value was read from.
func trimValue(value string) string { return strings.TrimSpace(strings.TrimPrefix(value, "\ufeff")) }

// readTextFile returns the content of the file at path. If the file starts with a UTF-8 or UTF-16 byte-order mark, as
// Windows tools write it, the result is UTF-8 without the mark.
func readTextFile(path string) ([]byte, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	if err != nil {
		return nil, fmt.Errorf("decode %s: %w", path, err)
	}
	return decoded, nil
}
