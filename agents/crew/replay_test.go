package crew_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"omacrew/agents"
	"omacrew/agents/crew"
	"omacrew/store"
)

func TestCallsThatAreAlikeKeepTheirFramesInAnyOrder(t *testing.T) {
	arguments := []string{`{"click":1}`, `{"click":1}`, `{"drag":1}`}
	for _, order := range []string{"012", "021", "102", "120", "201", "210"} {
		t.Run(order, func(t *testing.T) {
			m := newTeam(t)
			turn := m.lead()
			awaitOpenCalls := func(want int) {
				m.await(turn.Thread, "the Agent's reports", func() bool {
					return len(slices.DeleteFunc(m.lines(turn.Thread), func(line string) bool { return line != "tool (open): computer" })) == want
				})
			}
			for i, given := range arguments {
				turn.events <- agents.ToolCalled{ID: "012"[i : i+1], Name: "computer", Arguments: json.RawMessage(given)}
			}
			for done, id := range order {
				awaitOpenCalls(len(arguments) - done)
				given := arguments[id-'0']
				m.Record(turn.Caller, "computer", json.RawMessage(given), []crew.Shot{{PNG: []byte(given)}})
				turn.events <- agents.ToolOutput{ID: string(id), Done: true}
			}
			m.end(turn, "Done")

			frames := must(m.Frames(must(m.LastTurn(turn.Thread)).ID))
			var shown []string
			for _, entry := range m.entries(turn.Thread) {
				if entry.Kind == store.ToolEntry {
					shown = append(shown, contentOf(frames, entry))
				}
			}
			if !slices.Equal(shown, arguments) {
				t.Errorf("the cards show %q, want %q", shown, arguments)
			}
		})
	}
}

// contentOf joins the files of an Entry's frames.
func contentOf(frames []store.Frame, entry store.Entry) (content string) {
	for _, frame := range frames {
		if frame.Entry == entry.ID {
			content += string(must(os.ReadFile(frame.Path)))
		}
	}
	return content
}
