package budget

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"time"

	"omacrew/agents"
	"omacrew/agents/transcript"
)

const (
	// longestCycle is the most different calls that a loop can be made of.
	longestCycle = 8
	// A call waits if it says so and takes shortWait, or if it takes longWait whatever it says. Time alone would not
	// do: a click that never works takes a second too.
	shortWait = 250 * time.Millisecond
	longWait  = 20 * time.Second
)

// saysItWaits also finds a word that begins a line of a script in JSON.
var saysItWaits = regexp.MustCompile(`(?i)(\b|\\[nt])(sleep|wait|watch|poll|delay)\b|inotifywait|wait_?for|yield_time`)

// shellNumber is what an Agent's shell adds to a result that is new at each call: the process group in Gemini and Qwen
// Code, and a count in Copilot.
var shellNumber = regexp.MustCompile(`(?m)^(Process Group PGID|<shellId): \d+`)

// repeats finds a loop among the tool calls of one Turn. It counts how often each of the latest calls has had the same
// result since anything new happened. That finds a cycle in any order, as parallel calls end in any.
type repeats struct {
	// latest has the most recent last.
	latest []repeated
}

type repeated struct {
	fingerprint [sha256.Size]byte
	times       int
}

// add returns how often the call has now been made with that result, and how many different calls take turns with it.
func (r *repeats) add(call transcript.Call, result agents.ToolOutput) (times, cycle int) {
	if waits(call) {
		r.latest = nil
		return 0, 0
	}
	this := repeated{fingerprint: fingerprint(call, result)}
	known := slices.IndexFunc(r.latest, func(other repeated) bool { return other.fingerprint == this.fingerprint })
	if known >= 0 {
		this = r.latest[known]
		r.latest = slices.Delete(r.latest, known, known+1)
	} else {
		r.latest = r.latest[max(len(r.latest)+1-longestCycle, 0):]
		for i := range r.latest {
			r.latest[i].times = 0
		}
	}
	this.times++
	r.latest = append(r.latest, this)
	for _, other := range r.latest {
		if 2*other.times > this.times {
			cycle++
		}
	}
	return this.times, cycle
}

func waits(call transcript.Call) bool {
	return call.Took >= longWait || call.Took >= shortWait && saysItWaits.MatchString(call.String()+" "+call.Arguments)
}

func fingerprint(call transcript.Call, result agents.ToolOutput) [sha256.Size]byte {
	digest := sha256.New()
	text := shellNumber.ReplaceAllString(result.Text, "$1")
	for _, part := range []string{call.Name, call.Subject, call.Arguments, text, result.Diff} {
		fmt.Fprintf(digest, "%d %s", len(part), part)
	}
	fmt.Fprint(digest, result.Plan)
	for _, picture := range result.Pictures {
		digest.Write(picture.Data)
	}
	return [sha256.Size]byte(digest.Sum(nil))
}
