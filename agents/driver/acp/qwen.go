package acp

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// qwen is the profile of Qwen Code, which is not built in but can be added.
func qwen() profile {
	return profile{
		programs:       []string{"qwen"},
		prepare:        prepareQwen,
		footprint:      qwenFootprint,
		tokensInChunks: true,
		unaskedModes:   []string{"auto", "yolo"},
		internalCommands: []string{
			"auth", "bug", "clear", "config", "directory", "docs", "doctor", "effort", "export", "extensions",
			"hooks", "import-config", "language", "model", "output-style", "skills", "stats", "status", "stuck",
			"update", "workflow-authoring",
		},
	}
}

// prepareQwen passes on our servers in a file. Given through ACP, their tools would hide behind its tool search, and
// come too late for the first Message.
func prepareQwen(s *start) error {
	type server struct {
		Command    string            `json:"command"`
		Args       []string          `json:"args"`
		Env        map[string]string `json:"env"`
		AlwaysLoad bool              `json:"alwaysLoadTools"`
	}
	servers := map[string]server{}
	for _, ours := range s.Servers {
		servers[ours.Name] = server{Command: ours.Command, Args: ours.Args, Env: ours.Env, AlwaysLoad: true}
	}
	encoded, err := json.Marshal(servers)
	if err != nil {
		return err
	}
	file := filepath.Join(s.dir, "mcp.json")
	s.args = append(s.args, "--mcp-config", file)
	s.Env = append(s.Env, "QWEN_CODE_LEGACY_MCP_BLOCKING=1")
	s.hasServers = true
	return os.WriteFile(file, encoded, 0o600)
}
