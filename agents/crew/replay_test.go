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

			if shown := m.replayed(turn.Thread); !slices.Equal(shown, arguments) {
				t.Errorf("the cards show %q, want %q", shown, arguments)
			}
		})
	}
}

func TestFramesWaitForACallThatIsReportedLate(t *testing.T) {
	const click, drag, invalid = `{"click":1}`, `{"drag":1}`, `{"fly":1}`
	m := newTeam(t)
	turn := m.lead()
	report := func(arguments string) {
		turn.events <- agents.ToolCalled{ID: arguments, Name: "computer", Arguments: json.RawMessage(arguments)}
	}
	report(invalid)
	m.await(turn.Thread, "the first report", func() bool { return slices.Contains(m.lines(turn.Thread), "tool (open): computer") })
	for _, given := range []string{drag, click} {
		m.Record(turn.Caller, "computer", json.RawMessage(given), []crew.Shot{{PNG: []byte(given)}})
	}
	turn.events <- agents.ToolOutput{ID: invalid, Done: true, Failed: true}
	for _, given := range []string{click, drag} {
		report(given)
		turn.events <- agents.ToolOutput{ID: given, Done: true}
	}
	m.end(turn, "Done")

	if shown, want := m.replayed(turn.Thread), []string{"", click, drag}; !slices.Equal(shown, want) {
		t.Errorf("the cards show %q, want %q", shown, want)
	}
}

func TestOnlyTheLatestFramesWaitForAReport(t *testing.T) {
	m := newTeam(t)
	turn := m.lead()
	for _, content := range "0123456789" {
		m.Record(turn.Caller, "computer", json.RawMessage(`{}`), []crew.Shot{{PNG: []byte(string(content))}})
	}
	turn.events <- agents.ToolCalled{ID: "call", Name: "computer"}
	turn.events <- agents.ToolOutput{ID: "call", Done: true}
	m.end(turn, "Done")

	if shown := m.replayed(turn.Thread); !slices.Equal(shown, []string{"2"}) {
		t.Errorf("the card shows %q, want the oldest of the last eight", shown)
	}
}

// replayed lists what the replay of the last Turn has for each tool call.
func (m *team) replayed(thread string) (shown []string) {
	frames := must(m.Frames(must(m.LastTurn(thread)).ID))
	for _, entry := range m.entries(thread) {
		if entry.Kind == store.ToolEntry {
			shown = append(shown, contentOf(frames, entry))
		}
	}
	return shown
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
