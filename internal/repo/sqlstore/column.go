package sqlstore

import (
	"database/sql/driver"
	"encoding/json/v2"
	"fmt"

	"seckill/internal/domain"
)

const binaryIDSize = len(domain.AttemptID{})

// binaryID is an attempt or order id in a 16-byte column.
type binaryID domain.AttemptID

func toBinaryIDs(ids []domain.AttemptID) []binaryID {
	return convertAll(ids, func(id domain.AttemptID) binaryID { return binaryID(id) })
}

// Value implements driver.Valuer.
func (id binaryID) Value() (driver.Value, error) { return id[:], nil }

// Scan implements sql.Scanner.
func (id *binaryID) Scan(column any) error {
	raw, _ := column.([]byte)
	if len(raw) != binaryIDSize {
		return fmt.Errorf("id column holds a %T of %d bytes, expected %d bytes", column, len(raw), binaryIDSize)
	}
	copy(id[:], raw)
	return nil
}

// jsonColumn is a text column that holds a T as JSON. A nil pointer is stored as NULL.
type jsonColumn[T any] struct {
	value *T
}

// GormDataType stops GORM from treating the struct as an association.
func (jsonColumn[T]) GormDataType() string { return "string" }

// Value implements driver.Valuer.
func (c jsonColumn[T]) Value() (driver.Value, error) {
	if c.value == nil {
		return nil, nil
	}
	encoded, err := json.Marshal(c.value)
	return string(encoded), err
}

// Scan implements sql.Scanner.
func (c *jsonColumn[T]) Scan(column any) error {
	c.value = nil
	switch column := column.(type) {
	case nil:
		return nil
	case []byte:
		return json.Unmarshal(column, &c.value)
	case string:
		return json.Unmarshal([]byte(column), &c.value)
	default:
		return fmt.Errorf("JSON column holds a %T, expected text", column)
	}
}
