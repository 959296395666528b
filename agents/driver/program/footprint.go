package program

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/computer/sandbox"
)

// This file has what the Footprints of several Agents have in common.

// EnvIn is the environment of an Agent in a sandbox, or [Search.Env] for the nil Box.
func (s *Search) EnvIn(box *sandbox.Box) []string {
	if box == nil {
		return s.Env()
	}
	return slices.Clone(box.Env)
}

// Enclosing returns a copy of a sandbox, which may be nil, that also has an Agent's program and our files for it.
func Enclosing(box *sandbox.Box, program string, files ...string) *sandbox.Box {
	if box == nil {
		return nil
	}
	box = box.Clone()
	box.ShowProgram(program)
	for _, path := range files {
		box.Show(path)
	}
	return box
}

// InHome is a path below the HOME of an environment.
func InHome(env []string, path string) string { return filepath.Join("/", Variable(env, "HOME"), path) }

// FolderOf is the folder that a variable names, or else a path below HOME.
func FolderOf(env []string, variable, inHome string) string {
	named := Variable(env, variable)
	if below, isInHome := strings.CutPrefix(named, "~/"); isInHome {
		return InHome(env, below)
	}
	if filepath.IsAbs(named) {
		return filepath.Clean(named)
	}
	return InHome(env, inHome)
}

// HasAny reports whether an environment sets one of those variables.
func HasAny(env []string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return Variable(env, name) != "" })
}

// ReadJSON fills in what a file of an Agent has. One that is missing or damaged has nothing.
func ReadJSON[T any](path string) (value T) {
	content, _ := os.ReadFile(path)
	_ = json.Unmarshal(content, &value)
	return value
}

// providerVariables hold the keys and addresses of model providers. Other secrets end in _API_KEY too, so each is named.
var providerVariables = []string{
	"ANTHROPIC_*",
	"OPENAI_*",
	"AZURE_OPENAI_*",
	"AZURE_RESOURCE_NAME",
	"AZURE_API_KEY",
	"GEMINI_*",
	"GOOGLE_API_KEY",
	"GOOGLE_GENERATIVE_AI_API_KEY",
	"GOOGLE_GEMINI_*",
	"GOOGLE_GENAI_*",
	"GOOGLE_CLOUD_PROJECT*",
	"GOOGLE_CLOUD_LOCATION",
	"GOOGLE_CLOUD_API_KEY",
	"AWS_BEARER_TOKEN_BEDROCK",
	"AWS_REGION",
	"OPENROUTER_*",
	"OLLAMA_*",
	"LMSTUDIO_*",
	"LLAMA_*",
	"AI_GATEWAY_API_KEY",
	"ANT_LING_API_KEY",
	"BASETEN_API_KEY",
	"CEREBRAS_API_KEY",
	"COHERE_API_KEY",
	"COPILOT_GITHUB_TOKEN",
	"DASHSCOPE_API_KEY",
	"DEEPINFRA_API_KEY",
	"DEEPSEEK_*",
	"FIREWORKS_API_KEY",
	"GROQ_API_KEY",
	"KIMI_API_KEY",
	"META_API_KEY",
	"MINIMAX_*",
	"MISTRAL_API_KEY",
	"MOONSHOT_API_KEY",
	"NVIDIA_API_KEY",
	"OPENCODE_API_KEY",
	"PERPLEXITY_API_KEY",
	"QWEN_TOKEN_PLAN_*",
	"RADIUS_API_KEY",
	"TOGETHER_API_KEY",
	"TYPESAFE_API_KEY",
	"XAI_API_KEY",
	"XIAOMI_*",
	"ZAI_*",
	"ZHIPU_API_KEY",
}

// cloudVariables open more than models, so an Agent gets them only if that provider is chosen.
var cloudVariables = map[string][]string{
	"bedrock":     {"AWS_*"},
	"vertex":      {"GOOGLE_APPLICATION_CREDENTIALS", "CLOUD_ML_REGION", "VERTEX_*"},
	"cloudflare":  {"CLOUDFLARE_*"},
	"huggingface": {"HF_TOKEN"},
}

// CloudVariables lists those of a provider, by an Agent's name for it.
func CloudVariables(provider string) (names []string) {
	for _, cloud := range slices.Sorted(maps.Keys(cloudVariables)) {
		if strings.Contains(strings.ToLower(provider), cloud) {
			names = append(names, cloudVariables[cloud]...)
		}
	}
	return names
}

// ProviderVariables lists the variables of an Agent that takes its models from any provider, and its own.
func ProviderVariables(chosen string, own ...string) []string {
	return slices.Concat(own, providerVariables, CloudVariables(chosen))
}

// SplitCredentials reads a file that has a key or a token for each provider, as Pi's and opencode's do. It returns the
// file without the tokens, and the providers that have one.
func SplitCredentials(path string) (keys []byte, withTokens []string) {
	kept := map[string]json.RawMessage{}
	for provider, credential := range ReadJSON[map[string]json.RawMessage](path) {
		var kind struct{ Type string }
		_ = json.Unmarshal(credential, &kind) // one of no known kind is left out
		if strings.HasPrefix(kind.Type, "api") {
			kept[provider] = credential
		} else if kind.Type == "oauth" {
			withTokens = append(withTokens, provider)
		}
	}
	keys, _ = json.Marshal(kept) // it came from JSON
	return keys, withTokens
}

// UsesToken reports whether a provider is among those with a token. An empty one stands for any.
func UsesToken(withTokens []string, provider string) bool {
	return slices.Contains(withTokens, provider) || provider == "" && len(withTokens) > 0
}

// SharedSkills is where the person keeps the Skills that several Agents read.
func SharedSkills(env []string) string { return InHome(env, ".agents/skills") }
