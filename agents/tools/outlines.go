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
		"ref":     {Type: "string", Description: "a reference from the outline, such as e12"},
		"text":    {Type: "string", Description: "fill: the new content; wait: text to wait for"},
		"values":  {Type: "array", Description: "select: the labels to choose", Items: &schema{Type: "string"}},
		"seconds": {Type: "number", Description: "wait: how long, or how long at most for text"},
		"from":    {Type: "integer", Description: "outline, read: where to go on from, when an answer says that there is more"},
	}
}

func (s *Server) browserTool() tool {
	fields := outlineFields(browser.ActionNames())
	maps.Copy(fields, map[string]schema{
		"url":    {Type: "string", Description: "navigate, new_tab"},
		"files":  {Type: "array", Description: "upload: absolute paths, or paths in the Shared Workspace", Items: &schema{Type: "string"}},
		"key":    {Type: "string", Description: "press"},
		"tab":    {Type: "integer", Description: "switch_tab, close_tab: its number in the list of tabs"},
		"accept": {Type: "boolean", Description: "dialog: true for OK, false for Cancel"},
	})
	return batchTool(s, store.BrowserTools, "browser", browserDescription, fields, s.Computer.Browse)
}

func (s *Server) appTool() tool {
	return batchTool(s, store.ComputerTools, "app", appDescription, outlineFields(a11y.ActionNames()), s.Computer.UseApps)
}
