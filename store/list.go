package store

import (
	"database/sql/driver"
	"encoding/json"
	"fmt"
)

// List is a slice that one column holds as JSON.
type List[T any] []T

// Value implements [driver.Valuer].
func (l List[T]) Value() (driver.Value, error) {
	encoded, err := json.Marshal(l)
	return string(encoded), err
}

// Scan implements [database/sql.Scanner].
func (l *List[T]) Scan(column any) error {
	text, ok := column.(string)
	if !ok {
		return fmt.Errorf("a list cannot be read from %T", column)
	}
	return json.Unmarshal([]byte(text), l)
}
