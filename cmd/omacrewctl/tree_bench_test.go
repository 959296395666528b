package main_test

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/driver/stdio"
	"omacrew/build-aux/figure"
	"omacrew/build-aux/testbed"
	"omacrew/computer/process"
)

const (
	benchCap = 4
	// capMemory is what the cap stands for: 512 MiB a place.
	capMemory = figure.Bytes(benchCap * 512 << 20)
)

func flat(workers int) shape {
	return func(node int) (children []int) {
		for child := 1; node == 0 && child <= workers; child++ {
			children = append(children, child)
		}
		return children
	}
}

func pssOf(pids []int) (total int) {
	for _, pid := range pids {
		rollup, _ := os.ReadFile(fmt.Sprintf("/proc/%d/smaps_rollup", pid)) // one that has ended takes nothing
		_, rest, _ := strings.Cut(string(rollup), "\nPss:")
		var kiB int
		_, _ = fmt.Sscan(rest, &kiB)
		total += kiB << 10
	}
	return total
}

// runTree times a tree in a new app, from the lead's Message until its model has seen every result.
func runTree(b *testing.B, children shape, workers int, memory *peak) time.Duration {
	app := apptest.New(b)
	app.Start("--headless")
	lead := app.AddBot("Ada").ID
	app.Must(
		"settings",
		"--max-agents",
		strconv.Itoa(benchCap),
		"--chain-workers",
		strconv.Itoa(workers),
		"--daily-turns",
		"0",
	)
	pid := apptest.JSON[status](app, "status").Pid
	counts := make(chan int, 10*workers)
	app.Model.Add(func(request agenttest.Request) agenttest.Answer {
		count := 0
		if strings.Contains(request.System, "You are Ada") {
			for _, reported := range nodeCount.FindAllStringSubmatch(strings.Join(request.Texts(agenttest.User), "\n"),
				-1) {
				below, _ := strconv.Atoi(reported[1])
				count += below
			}
		}
		counts <- count
		return children.count(request)
	})

	var id string
	var most peak
	took := figure.WallTime(func() {
		id = apptest.JSON[sent](app, "send", "Ada", "Count below node 0").Thread
		for testbed.Receive(b, counts, "a call to the model") < workers {
			running, pids := botProcesses(app), []int{pid}
			for _, own := range running {
				pids = append(pids, own...)
			}
			memory.raise(pssOf(pids))
			delete(running, lead)
			most.raise(len(running))
		}
	})
	app.Await("the lead's count", func() bool {
		return slices.Contains(
			apptest.JSON[thread](app, "thread", "show", id).Entries,
			entry{Kind: "text", State: "done", Text: fmt.Sprint("Counted ", workers)},
		)
	})
	expectTreeGone(b, app, lead, workers)
	if most.raise(0) > benchCap {
		b.Errorf("%d Workers had processes at once", most.raise(0))
	}
	app.Must("quit")
	return took
}

// runDirectly has plain Pi processes, as many at a time as the cap, each answer one task and end.
func runDirectly(b *testing.B, workers int) time.Duration {
	model, home := agenttest.NewModel(), testbed.Dir(b)
	defer model.Close()
	model.Add(flat(workers).count)
	succeed(b, os.WriteFile(home+"/models.json", fmt.Appendf(
		nil,
		`{"providers": {"own": {"baseUrl": %q, "api": "openai-completions", "apiKey": "none", "models": [{"id": "scripted"}]}}}`,
		model.URL(),
	), 0o600))
	work := func(node int) {
		pi, err := stdio.Start(process.Spec{
			Args: []string{"pi", "--mode", "rpc", "--model", "own/scripted"}, Dir: home,
			Env: []string{"HOME=" + home, "PI_CODING_AGENT_DIR=" + home, "PATH=" + os.Getenv("PATH")},
		}, stdio.Lines)
		if err != nil {
			b.Error(err)
			return
		}
		defer pi.Close()
		pi.Send(json.RawMessage(fmt.Sprintf(`{"type": "prompt", "message": "Count below node %d"}`, node)))
		for record := range pi.Records() {
			if strings.Contains(string(record), `"agent_settled"`) {
				return
			}
		}
	}
	work(1) // fills Pi's caches, as the app's probe does
	took := figure.WallTime(func() {
		var all sync.WaitGroup
		places := make(chan struct{}, benchCap)
		for _, node := range flat(workers)(0) {
			places <- struct{}{}
			all.Go(func() { work(node); <-places })
		}
		all.Wait()
	})
	if calls := len(model.Requests()); calls != workers+1 {
		b.Fatalf("the model had %d calls", calls)
	}
	return took
}

func reportMemory(b *testing.B, name string, memory *peak) {
	figure.Report(b, figure.Figure[figure.Bytes]{
		Name:         "peak memory with " + name,
		Value:        figure.Bytes(memory.raise(0)),
		BaselineName: "the cap",
		Baseline:     capMemory,
		Target:       figure.Within(1),
	})
}

func BenchmarkFigureFlatWorkers(b *testing.B) {
	const workers = 100
	var memory peak
	through, direct := figure.Alternate(2,
		func() time.Duration { return runTree(b, flat(workers), workers, &memory) },
		func() time.Duration { return runDirectly(b, workers) })
	b.Logf("through the app %v, directly %v", through, direct)
	figure.Report(b, figure.Figure[time.Duration]{
		Name:         "100 flat Workers",
		Value:        figure.Sum(through) / 2,
		BaselineName: "as many Pi processes started directly",
		Baseline:     figure.Sum(direct) / 2,
		Target:       figure.Within(1.25),
	})
	reportMemory(b, "100 flat Workers", &memory)
}

func BenchmarkFigureTreeOfWorkers(b *testing.B) {
	var memory peak
	took := runTree(b, binaryTree(127), 127, &memory)
	reportMemory(b, fmt.Sprintf("a binary tree of 127 Workers, done in %.0f s", took.Seconds()), &memory)
}
