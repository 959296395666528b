package tools

import (
	_ "embed"
	"fmt"

	"omacrew/computer"
	"omacrew/store"
)

//go:embed computer.md
var computerDescription string

func (s *Server) computerTool() tool {
	return batchTool(s, store.ComputerTools, "computer", computerDescription, map[string]schema{
		"action":    {Type: "string", Enum: computer.ActionNames()},
		"x":         {Type: "integer", Description: "click, move, drag, scroll, zoom: pixels from the left"},
		"y":         {Type: "integer", Description: "click, move, drag, scroll, zoom: pixels from the top"},
		"to_x":      {Type: "integer", Description: "drag: where it ends"},
		"to_y":      {Type: "integer", Description: "drag: where it ends"},
		"width":     {Type: "integer", Description: "zoom"},
		"height":    {Type: "integer", Description: "zoom"},
		"button":    {Type: "string", Description: "click, drag: left unless given", Enum: computer.ButtonNames()},
		"count":     {Type: "integer", Description: "click: 2 for a double click, 3 for a triple click"},
		"modifiers": {Type: "string", Description: "click, drag, scroll: keys to hold, such as shift or ctrl+alt"},
		"text":      {Type: "string", Description: fmt.Sprintf("type: any text, up to %d characters; write_clipboard", computer.MaxText)},
		"key":       {Type: "string", Description: "key: such as Return, Escape, Page_Down, ctrl+l or ctrl+shift+Tab"},
		"direction": {Type: "string", Description: "scroll", Enum: []string{"up", "down", "left", "right"}},
		"amount":    {Type: "integer", Description: fmt.Sprintf("scroll: notches of the wheel, 1 to %d; 3 unless given", computer.MaxNotches)},
		"seconds":   {Type: "number", Description: fmt.Sprintf("wait: up to %d", computer.MaxWait)},
		"fresh":     {Type: "boolean", Description: "screenshot: send the picture even if it has not changed"},
		"window":    {Type: "integer", Description: "focus_window, close_window: its number in the list of windows"},
		"title":     {Type: "string", Description: "focus_window, close_window: a part of its title"},
		"url":       {Type: "string", Description: "open_url"},
		"app":       {Type: "string", Description: "open_app: a desktop id, or the name or path of a program"},
		"args":      {Type: "array", Description: "open_app: its arguments", Items: &schema{Type: "string"}},
	}, s.Computer.ActFor)
}
