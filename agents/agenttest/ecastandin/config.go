package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"omacrew/agents/agenttest/standin"
)

type config struct {
	DefaultModel string
	Providers    map[string]struct {
		URL, Key string
		Models   map[string]struct {
			Variants map[string]struct {
				Effort string `json:"reasoning_effort"`
			}
		}
	}
	MCPServers map[string]struct {
		Command string
		Args    []string
		Env     map[string]string
	}
	Rules []struct{ Path string }
	Chat  struct{ AutoSyncSystemPrompt bool }
}

func baseDir(variable, usual string) string {
	return filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(os.Getenv("HOME"), usual)), "eca")
}

// readConfig decodes each source over the last, which merges maps and replaces arrays.
func readConfig(folders []string) config {
	merged := standin.Decode[config]([]byte(os.Getenv("ECA_CONFIG")))
	dirs := []string{baseDir("XDG_CONFIG_HOME", ".config")}
	for _, folder := range folders {
		dirs = append(dirs, filepath.Join(folder, ".eca"))
	}
	for _, dir := range dirs {
		content, _ := os.ReadFile(filepath.Join(dir, "config.json"))
		_ = json.Unmarshal(expand(content), &merged) // most are not there
	}
	return merged
}

var placeholder = regexp.MustCompile(`\$\{(env|cmd):([^}]*)\}`)

// expand fills in variables, and what commands print.
func expand(content []byte) []byte {
	return placeholder.ReplaceAllFunc(content, func(found []byte) []byte {
		parts := placeholder.FindStringSubmatch(string(found))
		if parts[1] == "env" {
			return []byte(os.Getenv(parts[2]))
		}
		printed, _ := exec.Command("sh", "-c", parts[2]).Output() // one that fails gives nothing
		return bytes.TrimSpace(printed)
	})
}

func keyFile(provider string) string {
	return filepath.Join(baseDir("XDG_CACHE_HOME", ".cache"), "auth", provider+".json")
}

func (c config) key(provider string) string {
	saved, _ := standin.Load[string](keyFile(provider))
	return cmp.Or(c.Providers[provider].Key, saved)
}

// models lists those of the providers that have a key.
func (c config) models() []string {
	models := []string{}
	for name, provider := range c.Providers {
		for model := range provider.Models {
			if c.key(name) != "" {
				models = append(models, name+"/"+model)
			}
		}
	}
	slices.Sort(models)
	return models
}

func (c config) defaultModel() string {
	if models := c.models(); len(models) > 0 {
		return cmp.Or(c.DefaultModel, models[0])
	}
	return ""
}

func (c config) variants(model string) []string {
	provider, name, _ := strings.Cut(model, "/")
	return append([]string{}, slices.Sorted(maps.Keys(c.Providers[provider].Models[name].Variants))...)
}

func (c config) model(model, variant string) standin.Model {
	provider, name, _ := strings.Cut(model, "/")
	return standin.Model{
		URL:    c.Providers[provider].URL,
		Key:    c.key(provider),
		Name:   name,
		Effort: c.Providers[provider].Models[name].Variants[variant].Effort,
	}
}

func (c config) rules() (text string) {
	for _, rule := range c.Rules {
		content, _ := os.ReadFile(rule.Path) // a missing one is skipped
		text += "\n<rule path=\"" + rule.Path + "\">" + string(content) + "</rule>"
	}
	return text
}
