package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"path/filepath"

	"omacrew/agents"
	"omacrew/agents/driver/program"
)

// claudeSavedCost reads the total from which Claude Code will count on in a resumed session. It saves that only as it
// ends, so after a kill it is less than the last that it reported.
func claudeSavedCost(launch agents.Launch) (cost float64, found bool) {
	id, _ := splitNativeSession(launch.NativeSession)
	if !plainID.MatchString(id) {
		return 0, false
	}
	projects := filepath.Join(program.FolderOf(launch.Env, "CLAUDE_CONFIG_DIR", ".claude"), "projects")
	folder, err := launch.Sandbox.Open(projects)
	if err != nil {
		return 0, false
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0) // without its session, the Agent reports that itself
	for _, name := range names {
		if session, err := launch.Sandbox.Open(filepath.Join(projects, name, id+".jsonl")); err == nil {
			defer session.Close()
			return lastCostIn(session)
		}
	}
	return 0, false
}

// lastCostIn skips long lines, which hold pictures, and reads no further than any real session goes.
func lastCostIn(session io.Reader) (cost float64, found bool) {
	const longestLine, longestSession = 64 << 10, 1 << 30
	lines := bufio.NewReaderSize(io.LimitReader(session, longestSession), longestLine)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return cost, found
		}
		var entry struct {
			Type         string
			TotalCostUSD float64
		}
		if bytes.Contains(line, []byte("cost-state")) && json.Unmarshal(line, &entry) == nil &&
			entry.Type == "cost-state" {
			cost, found = entry.TotalCostUSD, true
		}
	}
}
