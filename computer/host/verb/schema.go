package verb

// Schema is the part of JSON Schema that every model provider accepts: one plain type for each field.
type Schema struct {
	Type        string   `json:"type"`
	Description string   `json:"description,omitempty"`
	Enum        []string `json:"enum,omitempty"`
	Minimum     *int     `json:"minimum,omitempty"`
	Maximum     *int     `json:"maximum,omitempty"`
	Properties  Fields   `json:"properties,omitzero"`
	Required    []string `json:"required,omitempty"`
	Open        *bool    `json:"additionalProperties,omitempty"`
}

// Fields are the properties of an object.
type Fields map[string]Schema

// Object takes the given fields and no others.
func Object(fields Fields, required ...string) Schema {
	if fields == nil {
		fields = Fields{} // which some providers insist on
	}
	return Schema{Type: "object", Properties: fields, Required: required, Open: new(false)}
}

// String is any text, or one of the choices.
func String(description string, choices ...string) Schema {
	return Schema{Type: "string", Description: description, Enum: choices}
}

// Integer is a whole number within bounds, both included.
func Integer(description string, least, most int) Schema {
	return Schema{Type: "integer", Description: description, Minimum: &least, Maximum: &most}
}

// Boolean is true or false.
func Boolean(description string) Schema { return Schema{Type: "boolean", Description: description} }
