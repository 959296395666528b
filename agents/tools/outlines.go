package tools

import (
	_ "embed"
	"maps"

	"omacrew/computer/a11y"
	"omacrew/computer/browser"
	"omacrew/store"
)

var (
	//go:embed browser.md
	browserDescription string
	//go:embed app.md
	appDescription string
)

// outlineFields are those that actions on pages and on apps have in common.
func outlineFields(actions []string) map[string]schema {
	return map[string]schema{
		"action":  {Type: "string", Enum: actions},
		"ref":     {Type: "string"},
		"text":    {Type: "string"},
		"values":  {Type: "array", Items: &schema{Type: "string"}},
		"seconds": {Type: "number"},
		"from":    {Type: "integer"},
	}
}

func (s *Server) browserTool() tool {
	fields := outlineFields(browser.ActionNames())
	maps.Copy(fields, map[string]schema{
		"url":    {Type: "string"},
		"files":  {Type: "array", Items: &schema{Type: "string"}},
		"key":    {Type: "string"},
		"tab":    {Type: "integer"},
		"accept": {Type: "boolean"},

		"name":      {Type: "string"},
		"within":    {Type: "string"},
		"to":        {Type: "string"},
		"button":    {Type: "string", Enum: browser.ButtonNames()},
		"count":     {Type: "integer"},
		"direction": {Type: "string", Enum: browser.Directions()},
		"amount":    {Type: "number"},
		"gone":      {Type: "boolean"},
		"refs":      {Type: "boolean"},
		"password":  {Type: "string"},
		"request":   {Type: "integer"},
	})
	return batchTool(s, store.BrowserTools, "browser", browserDescription, fields, s.Computer.Browse)
}

func (s *Server) appTool() tool {
	return batchTool(
		s, store.ComputerTools, "app", appDescription, outlineFields(a11y.ActionNames()), s.Computer.UseApps,
	)
}
