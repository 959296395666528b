package standin

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
)

// Encode ends the program for a value that has no JSON.
func Encode[T any](value T) json.RawMessage {
	encoded, err := json.Marshal(value)
	if err != nil {
		log.Fatal(err)
	}
	return encoded
}

// Decode takes what fits, and leaves the rest zero.
func Decode[T any](encoded []byte) (value T) {
	_ = json.Unmarshal(encoded, &value)
	return value
}

// JSON fills the %s verbs of a template with encoded values, so that a message can be written, to the letter, as its
// protocol's page shows it.
func JSON(template string, values ...any) json.RawMessage {
	encoded := make([]any, len(values))
	for i, value := range values {
		encoded[i] = Encode(value)
	}
	return fmt.Appendf(nil, template, encoded...)
}

// Load reports false if there is no such file.
func Load[T any](path string) (T, bool) {
	encoded, err := os.ReadFile(path)
	return Decode[T](encoded), err == nil
}

// Save replaces a file in one step, and ends the program if it cannot.
func Save[T any](path string, value T) {
	err := os.MkdirAll(filepath.Dir(path), 0o700)
	if err == nil {
		err = os.WriteFile(path+".tmp", Encode(value), 0o600)
	}
	if err == nil {
		err = os.Rename(path+".tmp", path)
	}
	if err != nil {
		log.Fatal(err)
	}
}
