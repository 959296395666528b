package mcpconfig

import (
	"path"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"omacrew/resources/i18n"
)

// entriesOfFile finds the servers in a client's whole settings, or in any part of them that a README shows.
func entriesOfFile(root hujson.ValueTrimmed) []Entry {
	if root.Kind() == '[' {
		return entriesIn(root)
	}
	var entries []Entry
	var projects []member
	wrapped := false
	for _, m := range membersOf(root) {
		if m.key == "projects" && !isServer(m.value) {
			projects = membersOf(m.value)
			continue
		}
		for _, wrapper := range wrappersAt(m, true) {
			wrapped = true
			entries = append(entries, entriesIn(wrapper)...)
		}
	}
	if !wrapped && len(projects) == 0 {
		return bareEntries(root)
	}
	applyGeminiLists(entries, child(root, "mcp"))
	return withProjects(entries, projects)
}

// wrapperKey matches the keys under which clients keep their servers. An editor's extension puts its name before one.
var wrapperKey = regexp.MustCompile(`^mcp$|(mcp|context|contextprotocol)servers$`)

// isWrapper takes a plain "servers" only where it cannot be another program's.
func isWrapper(m member, takeServers bool) bool {
	named := wrapperKey.MatchString(m.key) || strings.HasSuffix(m.name, ".mcp") || takeServers && m.key == "servers"
	if list, isList := m.value.(*hujson.Array); isList {
		return named && slices.ContainsFunc(list.Elements, func(e hujson.Value) bool { return e.Value.Kind() == '{' })
	}
	return named && m.value.Kind() == '{' && !isServer(m.value)
}

// wrappersAt returns the member's value if it is a wrapper, or else those at any depth below it.
func wrappersAt(m member, atTop bool) (wrappers []hujson.ValueTrimmed) {
	if isWrapper(m, atTop) {
		return []hujson.ValueTrimmed{m.value}
	}
	if isServer(m.value) {
		return nil
	}
	for _, inner := range membersOf(m.value) {
		wrappers = append(wrappers, wrappersAt(inner, false)...)
	}
	return wrappers
}

// wrapperSettings are what VS Code and Gemini keep where other clients keep servers.
var wrapperSettings = []string{"inputs", "allowed", "excluded", "servercommand"}

// entriesIn reads what a wrapper holds: a list, further wrappers, or servers by name.
func entriesIn(wrapper hujson.ValueTrimmed) (entries []Entry) {
	if list, ok := wrapper.(*hujson.Array); ok {
		for _, element := range list.Elements {
			entries = append(entries, entryOf("", element.Value))
		}
		return entries
	}
	if isServer(wrapper) {
		return []Entry{entryOf("", wrapper)}
	}
	members := membersOf(wrapper)
	wrapsMore := slices.ContainsFunc(members, func(m member) bool { return isWrapper(m, true) })
	for _, m := range members {
		switch {
		case isWrapper(m, true):
			entries = append(entries, entriesIn(m.value)...)
		case wrapsMore && !isServer(m.value):
		case m.value.Kind() == '{' || !slices.Contains(wrapperSettings, m.key):
			entries = append(entries, entryOf(m.name, m.value))
		}
	}
	return entries
}

// bareEntries reads one server, or several by name, that were copied without a wrapper.
func bareEntries(root hujson.ValueTrimmed) (entries []Entry) {
	if isServer(root) {
		return []Entry{entryOf("", root)}
	}
	members := membersOf(root)
	if !slices.ContainsFunc(members, func(m member) bool { return isServer(m.value) }) {
		return nil
	}
	for _, m := range members {
		if m.value.Kind() == '{' {
			entries = append(entries, entryOf(m.name, m.value))
		}
	}
	return entries
}

// child returns null for a key that is not there.
func child(parent hujson.ValueTrimmed, key string) hujson.ValueTrimmed {
	for _, m := range membersOf(parent) {
		if m.key == key {
			return m.value
		}
	}
	return hujson.Literal("null")
}

// applyGeminiLists switches off the servers that Gemini's "mcp" settings do.
func applyGeminiLists(entries []Entry, settings hujson.ValueTrimmed) {
	// A list that is absent reads as empty.
	allowed, _ := listOf(member{value: child(settings, "allowed")})
	excluded, _ := listOf(member{value: child(settings, "excluded")})
	for i, entry := range entries {
		if slices.Contains(excluded, entry.Name) || len(allowed) > 0 && !slices.Contains(allowed, entry.Name) {
			entries[i].Disabled = true
		}
	}
}

// withProjects adds the servers that Claude Code keeps for single folders. They come switched off, because here every
// Bot gets a server, whatever its folder.
func withProjects(entries []Entry, projects []member) []Entry {
	var seen []Server
	for _, entry := range entries {
		seen = append(seen, entry.Server)
	}
	for _, project := range projects {
		for _, entry := range entriesIn(child(project.value, "mcpservers")) {
			if len(entries) > maxEntries {
				return entries // which are refused anyway
			}
			if slices.ContainsFunc(seen, func(other Server) bool { return reflect.DeepEqual(other, entry.Server) }) {
				continue
			}
			seen = append(seen, entry.Server)
			hasItsName := func(other Entry) bool { return strings.EqualFold(other.Name, entry.Name) }
			if slices.ContainsFunc(entries, hasItsName) {
				entry.Name += " (" + path.Base(project.name) + ")"
			}
			if entry.Transport == Stdio && entry.Folder == "" {
				entry.Folder = project.name
			}
			entry.Disabled = true
			entry.Notes = append(entry.Notes, i18n.Sprintf(
				"It was only for the project %s, so it is off. Switch it on to offer it to your Bots.", project.name))
			entries = append(entries, entry)
		}
	}
	return entries
}

func isServer(value hujson.ValueTrimmed) bool {
	return slices.ContainsFunc(membersOf(value), func(m member) bool {
		if m.key == "command" && m.value.Kind() == '{' { // Zed's, and not a server that is named so
			return slices.ContainsFunc(membersOf(m.value), func(inner member) bool { return inner.key == "path" })
		}
		return (m.key == "command" || slices.Contains(urlKeys, m.key)) && m.value.Kind() != '{'
	})
}
