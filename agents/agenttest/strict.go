package agenttest

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"image"
	_ "image/gif" // These are the four formats that every provider takes.
	_ "image/jpeg"
	_ "image/png"
	"maps"
	"regexp"
	"slices"

	_ "golang.org/x/image/webp"
)

// Limits bound one request. A zero field is the provider's own limit.
type Limits struct {
	Tokens, Pictures, Bytes int
}

// rules are what one provider demands of a request, with the words in which it refuses one. A rule that has no words
// is not one of that provider's.
type rules struct {
	limits Limits
	// toolName is the form of a tool's name, and propertyName that of a parameter's.
	toolName, propertyName *regexp.Regexp
	// A picture may have pictureBytes and pictureSide. A request with more than manyPictures may have only smaller
	// ones.
	pictureBytes, pictureSide     int
	manyPictures, manyPictureSide int

	// These are formats around the tool's name.
	badName, repeatedName, rootNotObject, rootCombined, badProperty, noItems string
	// These are formats around a picture's declared type.
	badPicture, mislabelled string
	// These are formats around what the request has and what it may have.
	pictureTooHeavy, pictureTooLarge, tooManyPictures, tooManyTokens, tooManyBytes string
	tooManyTokensCode                                                              string
	// failedWithPicture refuses a tool's result that is an error and has a picture.
	failedWithPicture string

	faults map[Fault]refusal
}

// declaredTool is a tool as the request has it. Schema is nil for one that takes no JSON.
type declaredTool struct {
	name   string
	schema json.RawMessage
}

// sentPicture is a picture with the type that the request claims for it.
type sentPicture struct {
	mediaType string
	data      []byte
}

// check returns the provider's refusal of a request, or nil.
func (r *rules) check(request Request, limits Limits) *refusal {
	maxBytes := cmp.Or(limits.Bytes, r.limits.Bytes)
	if request.Bytes > maxBytes {
		return &refusal{
			status:  413,
			kind:    "request_too_large",
			message: fmt.Sprintf(r.tooManyBytes, request.Bytes, maxBytes),
		}
	}
	problem := cmp.Or(
		r.checkTools(request.declared),
		r.checkPictures(request, cmp.Or(limits.Pictures, r.limits.Pictures)),
	)
	if problem != "" {
		return &refusal{status: 400, message: problem}
	}
	window := cmp.Or(limits.Tokens, r.limits.Tokens)
	if request.Tokens > window {
		return &refusal{
			status:  400,
			code:    r.tooManyTokensCode,
			message: fmt.Sprintf(r.tooManyTokens, request.Tokens, window),
		}
	}
	return nil
}

// schemaNode is the part of JSON Schema that providers look at. A schema may also be a bare boolean.
type schemaNode struct {
	Type                json.RawMessage
	Properties          map[string]json.RawMessage
	Items               json.RawMessage
	AnyOf, OneOf, AllOf []json.RawMessage
}

func readSchema(encoded json.RawMessage) schemaNode {
	var node schemaNode
	_ = json.Unmarshal(encoded, &node) // a boolean has none of the fields
	return node
}

func (n schemaNode) is(kind string) bool {
	return bytes.Contains(bytes.ToLower(n.Type), []byte(`"`+kind+`"`))
}

func (n schemaNode) hasArrayWithoutItems() bool {
	if n.is("array") && n.Items == nil {
		return true
	}
	children := slices.Concat(n.AnyOf, n.OneOf, n.AllOf, slices.Collect(maps.Values(n.Properties)))
	if n.Items != nil {
		children = append(children, n.Items)
	}
	return slices.ContainsFunc(children, func(child json.RawMessage) bool {
		return readSchema(child).hasArrayWithoutItems()
	})
}

func (r *rules) checkTools(tools []declaredTool) string {
	seen := map[string]bool{}
	for _, tool := range tools {
		problem := r.checkSchema(tool.schema)
		switch {
		case !r.toolName.MatchString(tool.name):
			problem = r.badName
		case seen[tool.name]:
			problem = cmp.Or(r.repeatedName, problem)
		}
		if problem != "" {
			return fmt.Sprintf(problem, tool.name)
		}
		seen[tool.name] = true
	}
	return ""
}

func (r *rules) checkSchema(schema json.RawMessage) string {
	if schema == nil {
		return ""
	}
	root := readSchema(schema)
	if len(root.AnyOf)+len(root.OneOf)+len(root.AllOf) > 0 {
		return r.rootCombined
	}
	if !root.is("object") {
		return r.rootNotObject
	}
	for name := range root.Properties {
		if r.propertyName != nil && !r.propertyName.MatchString(name) {
			return r.badProperty
		}
	}
	if root.hasArrayWithoutItems() {
		return r.noItems
	}
	return ""
}

func (r *rules) checkPictures(request Request, most int) string {
	if request.failedWithPicture && r.failedWithPicture != "" {
		return r.failedWithPicture
	}
	pictures := request.pictures()
	if len(pictures) > most {
		return fmt.Sprintf(r.tooManyPictures, len(pictures), most)
	}
	side := r.pictureSide
	if r.manyPictures > 0 && len(pictures) > r.manyPictures {
		side = r.manyPictureSide
	}
	for _, picture := range pictures {
		size, format, err := image.DecodeConfig(bytes.NewReader(picture.data))
		longest := max(size.Width, size.Height)
		switch {
		case err != nil:
			return fmt.Sprintf(r.badPicture, picture.mediaType)
		case picture.mediaType != "image/"+format && r.mislabelled != "":
			return fmt.Sprintf(r.mislabelled, picture.mediaType)
		case len(picture.data) > r.pictureBytes:
			return fmt.Sprintf(r.pictureTooHeavy, len(picture.data), r.pictureBytes)
		case side > 0 && longest > side:
			return fmt.Sprintf(r.pictureTooLarge, longest, side)
		}
	}
	return ""
}

// countTokens gives a token to every four bytes of text, and to every 750 pixels of a picture as Anthropic does.
func countTokens(request Request) int {
	textBytes, pixels := request.Bytes, 0
	for _, picture := range request.pictures() {
		size, _, _ := image.DecodeConfig(bytes.NewReader(picture.data)) // one that is damaged is refused
		textBytes -= len(picture.data) * 4 / 3
		pixels += size.Width * size.Height
	}
	return textBytes/4 + pixels/750
}
