package store

import (
	"database/sql/driver"
	"slices"
	"strings"
)

// PluginChoice is the Plugins, Services and Skills that a Bot has. Nil means all, those that are added later too.
//
// An element is the key of one, or KEY/TOOL for one of its tools. A key has no slash, outlasts a change of name and is
// never given out again, so that of something which has been removed stands for nothing.
type PluginChoice []string

// Value implements [driver.Valuer].
func (c PluginChoice) Value() (driver.Value, error) { return List[string](c).Value() }

// Scan implements [database/sql.Scanner].
func (c *PluginChoice) Scan(column any) error { return (*List[string])(c).Scan(column) }

// Has reports whether c has the whole of one, with any tools that it gains.
func (c PluginChoice) Has(key string) bool { return c == nil || slices.Contains(c, key) }

// HasTool reports whether c has that tool, alone or with the whole.
func (c PluginChoice) HasTool(key, tool string) bool {
	return c.Has(key) || slices.Contains(c, key+"/"+tool)
}

// HasAny reports whether c has the whole of one, or any of its tools.
func (c PluginChoice) HasAny(key string) bool { return c.Has(key) || len(c.Tools(key)) > 0 }

// Tools lists those of one that were chosen singly.
func (c PluginChoice) Tools(key string) (tools []string) {
	for _, element := range c {
		if tool, found := strings.CutPrefix(element, key+"/"); found {
			tools = append(tools, tool)
		}
	}
	return tools
}

// With returns a choice that also has the whole of one.
func (c PluginChoice) With(key string) PluginChoice {
	if c.Has(key) {
		return c
	}
	return append(c.Without(key), key)
}

// WithTool returns a choice that also has that tool.
func (c PluginChoice) WithTool(key, tool string) PluginChoice {
	if c.HasTool(key, tool) {
		return c
	}
	return append(slices.Clone(c), key+"/"+tool)
}

// Without returns a choice that has nothing of one. Of nil it leaves nothing at all, so spell that out first.
func (c PluginChoice) Without(key string) PluginChoice {
	return slices.DeleteFunc(append(PluginChoice{}, c...), func(element string) bool {
		return element == key || strings.HasPrefix(element, key+"/")
	})
}

// Exceeds reports whether c has anything that the other lacks.
func (c PluginChoice) Exceeds(other PluginChoice) bool {
	if other == nil || c == nil {
		return other != nil
	}
	return slices.ContainsFunc(c, func(element string) bool {
		key, _, _ := strings.Cut(element, "/")
		return !other.Has(key) && !slices.Contains(other, element)
	})
}

// Equal reports whether both have the same, in any order.
func (c PluginChoice) Equal(other PluginChoice) bool { return !c.Exceeds(other) && !other.Exceeds(c) }

// PluginsOf is what a Bot may use at this moment: its choice, or nothing while those tools are off for it.
func (r *Reader) PluginsOf(botID string) (PluginChoice, error) {
	off, err := r.ToolsOff(botID)
	if err != nil || off&PluginTools != 0 {
		return PluginChoice{}, err
	}
	bot, err := r.Bot(botID)
	if err != nil {
		return PluginChoice{}, err
	}
	return bot.Plugins, nil
}
