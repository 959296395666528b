package webtasks_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/build-aux/figure"
	"omacrew/build-aux/testbed"
)

// playwright is @playwright/mcp on the same Chromium, with a view of the same size. It runs headless, which spares it
// the drawing.
type playwright struct{ session *mcp.ClientSession }

func startPlaywright(b *testing.B) playwright {
	chromium, err := exec.LookPath("chromium")
	must(b, err)
	server := exec.Command(testbed.Pinned(b, "widgets/node_modules/@playwright/mcp/cli.js"),
		"--executable-path", chromium, "--headless", "--isolated", "--no-sandbox", "--viewport-size", "1440x723")
	server.Dir = testbed.Dir(b)
	client := mcp.NewClient(&mcp.Implementation{Name: "benchmark"}, nil)
	session, err := client.Connect(b.Context(), &mcp.CommandTransport{Command: server}, nil)
	must(b, err)
	b.Cleanup(func() { session.Close() })
	return playwright{session}
}

var (
	// A script has <<words>> for the latest reference on a line with those words.
	wanted    = regexp.MustCompile(`<<(.*?)>>`)
	reference = regexp.MustCompile(`\[ref=(\w+)\]`)
	// selected finds the name in a selector.
	selected = regexp.MustCompile(`='(.*?)'`)
)

func (t *trial) referenceFor(words string) string {
	for _, line := range slices.Backward(strings.Split(t.seen, "\n")) {
		if found := reference.FindStringSubmatch(line); found != nil && strings.Contains(line, words) {
			return found[1]
		}
	}
	t.Fatalf("no answer has a reference for %s", words)
	return ""
}

func (p playwright) perform(t *trial) {
	for _, call := range t.theirs {
		call = wanted.ReplaceAllStringFunc(call, func(marked string) string {
			return t.referenceFor(wanted.FindStringSubmatch(marked)[1])
		})
		for _, found := range selected.FindAllStringSubmatch(call, -1) {
			t.expectKnown(found[1])
		}
		tool, arguments, _ := strings.Cut(strings.ReplaceAll(call, "PAGE", t.url), " ")
		params := &mcp.CallToolParams{Name: "browser_" + tool, Arguments: json.RawMessage("{" + arguments + "}")}
		result, err := p.session.CallTool(t.Context(), params)
		must(t, err)
		t.record(result.Content[0].(*mcp.TextContent).Text)
		if result.IsError {
			t.Fatalf("%s: %s failed after\n%s", t.name, call, t.seen[max(0, len(t.seen)-1000):])
		}
	}
}

type count int64

func (c count) String() string { return fmt.Sprint(int64(c)) }

// cost is what tasks have taken.
type cost struct {
	calls, bytes count
	time         time.Duration
}

func (c *cost) add(other cost) {
	*c = cost{c.calls + other.calls, c.bytes + other.bytes, c.time + other.time}
}

// quietly keeps the answers out of a benchmark's output.
type quietly struct{ *testing.B }

func (quietly) Logf(string, ...any) {}

// measure has the tools take turns at a task three times, and takes the median time of each.
func measure(b *testing.B, s *site, task task, tools ...func(*trial)) []cost {
	costs, times := make([]cost, len(tools)), make([][]time.Duration, len(tools))
	for round := range 3 {
		for i, perform := range tools {
			// The query makes each visit a new one.
			t := &trial{TB: quietly{b}, task: task, url: fmt.Sprintf("%s/pages/%s?%d", s.url, task.page, round)}
			times[i] = append(times[i], figure.WallTime(func() { perform(t) }))
			t.judge(s)
			costs[i] = cost{count(t.calls), count(len(t.seen)), figure.Median(times[i])}
		}
	}
	return costs
}

func report(b *testing.B, name string, ours, theirs cost) {
	const baseline = "Playwright's"
	figure.Report(b, figure.Figure[count]{
		Name: name + ", calls", Value: ours.calls, BaselineName: baseline, Baseline: theirs.calls,
		Target: figure.Within(0.5),
	})
	figure.Report(b, figure.Figure[count]{
		Name: name + ", bytes", Value: ours.bytes, BaselineName: baseline, Baseline: theirs.bytes,
		Target: figure.Within(0.5),
	})
	figure.Report(b, figure.Figure[time.Duration]{
		Name: name + ", time", Value: ours.time, BaselineName: baseline, Baseline: theirs.time,
		Target: figure.Within(1),
	})
}

func BenchmarkFigureWebTasks(b *testing.B) {
	s := newSite(b)
	o, p := startOurs(b), startPlaywright(b)
	var all, long [2]cost
	for _, task := range tasks {
		costs := measure(b, s, task, o.perform, p.perform)
		fmt.Printf("        %-22s", task.name)
		for i, cost := range costs {
			fmt.Printf(" | %2d calls %7d bytes %6d ms", cost.calls, cost.bytes, cost.time.Milliseconds())
			all[i].add(cost)
			if task.page == "manual" {
				long[i].add(cost)
			}
		}
		fmt.Println()
	}
	report(b, fmt.Sprintf("%d web tasks", len(tasks)), all[0], all[1])
	report(b, "those on the long page", long[0], long[1])
}
