package tools

import (
	"context"
	_ "embed"

	"omacrew/computer"
	"omacrew/computer/act"
	"omacrew/store"
)

//go:embed computer.md
var computerDescription string

func (s *Server) computerTool() tool {
	return batchTool(s, store.ComputerTools, "computer", computerDescription, map[string]schema{
		"action":    {Type: "string", Enum: act.ActionNames()},
		"x":         {Type: "integer"},
		"y":         {Type: "integer"},
		"to_x":      {Type: "integer"},
		"to_y":      {Type: "integer"},
		"points":    {Type: "array", Items: &schema{Type: "array", Items: &schema{Type: "integer"}}},
		"width":     {Type: "integer"},
		"height":    {Type: "integer"},
		"button":    {Type: "string", Enum: act.ButtonNames()},
		"count":     {Type: "integer"},
		"modifiers": {Type: "string"},
		"text":      {Type: "string"},
		"key":       {Type: "string"},
		"direction": {Type: "string", Enum: []string{"up", "down", "left", "right"}},
		"amount":    {Type: "integer"},
		"seconds":   {Type: "number"},
		"fresh":     {Type: "boolean"},
		"window":    {Type: "integer"},
		"title":     {Type: "string"},
		"url":       {Type: "string"},
		"app":       {Type: "string"},
		"args":      {Type: "array", Items: &schema{Type: "string"}},
	}, s.runActions)
}

func (s *Server) runActions(
	ctx context.Context,
	caller computer.Caller,
	actions []act.Action,
) (computer.Result, error) {
	return act.Run(ctx, s.Computer, caller, actions)
}
