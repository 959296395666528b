package budget

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"omacrew/agents"
	"omacrew/agents/transcript"
)

// firstLoop plays a call for each letter, and returns after how many one has been made 15 times, or zero.
func firstLoop(letters string, special map[rune]transcript.Call) (calls, cycle int) {
	var seen repeats
	for i, letter := range letters {
		call, isSpecial := special[letter]
		if !isSpecial {
			call = transcript.Call{Name: "read", Arguments: strings.ToLower(string(letter))}
		}
		// A capital is the same call with another result.
		if times, cycle := seen.add(call, agents.ToolOutput{Text: string(letter)}); times >= 15 {
			return i + 1, cycle
		}
	}
	return 0, 0
}

func TestWhatCountsAsALoop(t *testing.T) {
	special := map[rune]transcript.Call{
		's': {Name: "bash", Arguments: `{"command": "sleep 1"}`, Took: time.Second},
		'z': {Name: "bash", Arguments: `{"command": "sleep 0"}`, Took: time.Millisecond},
		'k': {Name: "browser", Arguments: `{"action": "click"}`, Took: 2 * time.Second},
		'j': {Name: "bash", Arguments: `{"command": "jest --watchAll=false awaited"}`, Took: time.Second},
		'n': {Name: "bash", Arguments: `{"command": "cd x\nsleep 2"}`, Took: time.Second},
		'w': {Name: "bash", Arguments: `{"command": "./check"}`, Took: time.Minute},
	}
	times := strings.Repeat
	for name, test := range map[string]struct {
		letters      string
		calls, cycle int
	}{
		"one call":                    {times("a", 99), 15, 1},
		"one call, 14 times":          {times("a", 14), 0, 0},
		"a cycle":                     {times("abc", 99), 45, 3},
		"a cycle that ends unordered": {times("abba", 99), 30, 2},
		"after other work":            {"bcd" + times("a", 99), 18, 1},
		"with a new result between":   {times("a", 14) + "A" + times("a", 14), 0, 0},
		"too long a cycle":            {times("abcdefghi", 99), 0, 0},
		"polling that sleeps":         {times("sa", 99), 0, 0},
		"polling that waits unnamed":  {times("w", 99), 0, 0},
		"a sleep that does not wait":  {times("za", 99), 30, 2},
		"a word within another":       {times("j", 99), 15, 1},
		"a sleep on a later line":     {times("n", 99), 0, 0},
		"a slow click":                {times("k", 99), 15, 1},
	} {
		if calls, cycle := firstLoop(test.letters, special); calls != test.calls || cycle != test.cycle {
			t.Errorf("%s: a loop of %d after %d calls, want %d after %d", name, cycle, calls, test.cycle, test.calls)
		}
	}
}

func TestTheNumberOfAShellIsNoNewResult(t *testing.T) {
	for result, want := range map[string]int{
		"Exit Code: 1\nProcess Group PGID: %d":           2,
		"Gone\n<shellId: %d completed with exit code 1>": 2,
		"Gone\n<shellId: 7 completed with exit code %d>": 1,
		"%d tests have failed":                           1,
	} {
		var seen repeats
		call := transcript.Call{Name: "execute"}
		seen.add(call, agents.ToolOutput{Text: fmt.Sprintf(result, 1)})
		if times, _ := seen.add(call, agents.ToolOutput{Text: fmt.Sprintf(result, 2)}); times != want {
			t.Errorf("%q has come %d times, want %d", result, times, want)
		}
	}
}

func TestAPictureThatChangesIsANewResult(t *testing.T) {
	var seen repeats
	for shade := range byte(30) {
		result := agents.ToolOutput{Text: "Done.", Pictures: []agents.Picture{{Data: []byte{shade}}}}
		if times, _ := seen.add(transcript.Call{Name: "computer"}, result); times != 1 {
			t.Fatalf("picture %d counts %d times", shade, times)
		}
	}
}
