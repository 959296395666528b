package tools

// schema is the part of JSON Schema that every model provider accepts. Schemas are written by hand because
// inferred ones give slices and pointers a list of types, which Gemini rejects.
type schema struct {
	Type        string            `json:"type"`
	Description string            `json:"description,omitempty"`
	Enum        []string          `json:"enum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Properties  map[string]schema `json:"properties,omitzero"`
	Required    []string          `json:"required,omitempty"`
}
