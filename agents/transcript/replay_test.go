package transcript_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/agents"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/transcript"
	"omacrew/resources/folder"
	"omacrew/store"
)

func TestCallsThatAreAlikeKeepTheirFramesInAnyOrder(t *testing.T) {
	arguments := []string{`{"click":1}`, `{"click":1}`, `{"drag":1}`}
	for _, order := range []string{"012", "021", "102", "120", "201", "210"} {
		t.Run(order, func(t *testing.T) {
			m := crewtest.NewTeam(t)
			turn := m.Lead()
			awaitOpenCalls := func(want int) {
				m.Await(turn.Thread, "the Agent's reports", func() bool {
					return len(slices.DeleteFunc(m.Lines(turn.Thread), func(line string) bool {
						return line != "tool (open): computer"
					})) == want
				})
			}
			for i, given := range arguments {
				turn.Out <- agents.ToolCalled{ID: "012"[i : i+1], Name: "computer", Arguments: json.RawMessage(given)}
			}
			for done, id := range order {
				awaitOpenCalls(len(arguments) - done)
				given := arguments[id-'0']
				m.Crew.Record(turn.Caller, "computer", json.RawMessage(given), []transcript.Shot{{PNG: []byte(given)}})
				turn.Out <- agents.ToolOutput{ID: string(id), Done: true}
			}
			m.End(turn, "Done")

			if shown := replayed(m, turn.Thread); !slices.Equal(shown, arguments) {
				t.Errorf("the cards show %q, want %q", shown, arguments)
			}
		})
	}
}

func TestFramesWaitForACallThatIsReportedLate(t *testing.T) {
	const click, drag, invalid = `{"click":1}`, `{"drag":1}`, `{"fly":1}`
	m := crewtest.NewTeam(t)
	turn := m.Lead()
	report := func(arguments string) {
		turn.Out <- agents.ToolCalled{ID: arguments, Name: "computer", Arguments: json.RawMessage(arguments)}
	}
	report(invalid)
	m.Await(turn.Thread, "the first report", func() bool {
		return slices.Contains(m.Lines(turn.Thread), "tool (open): computer")
	})
	for _, given := range []string{drag, click} {
		m.Crew.Record(turn.Caller, "computer", json.RawMessage(given), []transcript.Shot{{PNG: []byte(given)}})
	}
	turn.Out <- agents.ToolOutput{ID: invalid, Done: true, Failed: true}
	for _, given := range []string{click, drag} {
		report(given)
		turn.Out <- agents.ToolOutput{ID: given, Done: true}
	}
	m.End(turn, "Done")

	if shown, want := replayed(m, turn.Thread), []string{"", click, drag}; !slices.Equal(shown, want) {
		t.Errorf("the cards show %q, want %q", shown, want)
	}
}

func TestOnlyTheLatestFramesWaitForAReport(t *testing.T) {
	m := crewtest.NewTeam(t)
	turn := m.Lead()
	for _, content := range "0123456789" {
		m.Crew.Record(turn.Caller, "computer", json.RawMessage(`{}`), []transcript.Shot{{PNG: []byte(string(content))}})
	}
	turn.Out <- agents.ToolCalled{ID: "call", Name: "computer"}
	turn.Out <- agents.ToolOutput{ID: "call", Done: true}
	m.End(turn, "Done")

	if shown := replayed(m, turn.Thread); !slices.Equal(shown, []string{"2"}) {
		t.Errorf("the card shows %q, want the oldest of the last eight", shown)
	}
}

// replayed lists what the replay of the last Turn has for each tool call.
func replayed(m *crewtest.Rig, thread string) (shown []string) {
	frames := must(m.Store.Frames(must(m.Store.LastTurn(thread)).ID))
	for _, entry := range m.Entries(thread) {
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

func TestPicturesOfToolsAreStoredOnceAndWithinTheLimit(t *testing.T) {
	m := crewtest.NewTeam(t)
	m.Set(func(settings *store.Settings) { settings.ReplayMB = 1 })
	turn := m.Lead()
	picture := func(shade int) []byte {
		return append([]byte("\x89PNG\r\n\x1a\n"), bytes.Repeat([]byte{byte(shade)}, 100_000)...)
	}
	for i := range 15 {
		arguments := json.RawMessage(fmt.Sprintf(`{"shot":%d}`, i))
		m.Crew.Record(turn.Caller, "computer", arguments, []transcript.Shot{{PNG: picture(i)}})
		turn.Out <- agents.ToolCalled{ID: "call", Name: "computer", Arguments: arguments}
		turn.Out <- agents.ToolOutput{ID: "call", Done: true, Pictures: []agents.Picture{{Data: picture(100 + i)}, {Data: picture(i)}}}
		m.Await(turn.Thread, "the call", func() bool {
			entries := m.Entries(turn.Thread)
			return len(entries) == i+2 && entries[i+1].State == store.EntryDone
		})
	}
	last, _ := m.LastEntry(turn.Thread)
	m.End(turn, "Done")

	frames := must(m.Store.Frames(last.Turn))
	if len(frames) != 5 || len(last.Attachments) != 2 || last.Attachments[1].Path != frames[4].Path {
		t.Fatalf("the last call has %+v, and the replay is %+v", last.Attachments, frames)
	}
	if zoom := last.Attachments[0]; !zoom.IsPicture() || !bytes.Equal(must(os.ReadFile(zoom.Path)), picture(114)) {
		t.Errorf("its first picture is %+v", zoom)
	}
	if size := folder.Size(filepath.Join(m.Store.Dir(), store.ReplaysName)); size > 1<<20 || len(m.Copies()) > 0 {
		t.Errorf("the replays take %d bytes, and the attachments are %q", size, m.Copies())
	}
}
