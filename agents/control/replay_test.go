package control_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"omacrew/agents/agenttest"
	"omacrew/agents/grant/granttest"
	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
	"omacrew/store"
)

// noisePage fills most of the Screen with pixels that do not compress, so that a few frames pass a cap of 2 MiB.
const noisePage = `<body style="margin: 0; background: #00aa22"><canvas id="noise" width="500" height="350"></canvas><script>
const pixels = new ImageData(500, 350)
pixels.data.forEach((_, i) => pixels.data[i] = i % 4 == 3 ? 255 : Math.random() * 256)
noise.getContext("2d").putImageData(pixels, 0, 0)
</script>`

func (r *rig) frames(thread string) (frames []store.Frame) {
	for _, turn := range must(r.Store.Turns(thread)) {
		frames = append(frames, must(r.Store.Frames(turn.ID))...)
	}
	return frames
}

// pictures lists the files of a Thread's frames and of the pictures that its tools returned. A picture mostly shares a
// frame's file. It has its own where two calls that are alike ran in another order than they were reported.
func (r *rig) pictures(thread string) (paths []string) {
	for _, frame := range r.frames(thread) {
		paths = append(paths, frame.Path)
	}
	for _, entry := range r.entries(thread) {
		for _, picture := range entry.Attachments {
			paths = append(paths, picture.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// expectFiles checks that the replay folder holds the pictures of these Threads and no others, and returns their size.
func (r *rig) expectFiles(threads ...string) (size int64) {
	r.t.Helper()
	var want []string
	for _, thread := range threads {
		want = append(want, r.pictures(thread)...)
	}
	slices.Sort(want)
	if got := must(filepath.Glob(filepath.Join(r.home, "data", "replays", "*", "*", "*"))); !slices.Equal(got, want) {
		r.t.Fatalf("the files are\n%q, want\n%q", got, want)
	}
	for _, path := range want {
		size += must(os.Stat(path)).Size()
	}
	return size
}

func (r *rig) capReplays(megabytes int) {
	must(r.Prefs.EditSettings(granttest.Person, func(s *store.Settings) { s.ReplayMB = megabytes }))
}

func TestReplay(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t, time.Hour)
	testbed.Require(t, "chromium")
	site := computertest.NewSite(t, map[string]string{"/": noisePage})
	thread := r.work("", agenttest.Call("computer", `{"actions":[{"action":"open_url","url":"`+site.URL+`"}]}`))
	opened := r.frames(thread)
	if len(opened) != 1 || len(opened[0].Marks) != 0 {
		t.Fatalf("opening a page recorded %+v", opened)
	}
	computertest.Decode(t, must(os.ReadFile(opened[0].Path))).Expect(t, 700, 550, "00aa22")

	t.Log("each call of one reply has its own frames, even where two are alike")
	click := agenttest.Call("computer", `{"actions":[{"action":"click","x":600,"y":300}]}`)
	r.work(thread, click, agenttest.Call("bash", `{"command":"true"}`), click,
		agenttest.Call("computer", `{"actions":[{"action":"click","x":9999,"y":0}]}`),
		agenttest.Call("computer", `{"actions":[{"action":"drag","x":610,"y":310,"to_x":620,"to_y":320}]}`),
		agenttest.Call("browser", `{"actions":[{"action":"outline"}]}`))
	type card struct {
		Tool      string
		HasFrames bool
		Marks     []store.Point
	}
	var cards []card
	all := r.frames(thread)
	for _, entry := range r.entries(thread) {
		if entry.Kind != store.ToolEntry {
			continue
		}
		shown := card{Tool: entry.Text, HasFrames: entry.HasFrames}
		for _, frame := range all {
			if frame.Entry == entry.ID {
				shown.Marks = append(shown.Marks, frame.Marks...)
			}
		}
		cards = append(cards, shown)
	}
	clicked := card{"computer", true, []store.Point{{X: 600, Y: 300}}}
	if diff := cmp.Diff([]card{
		{"computer", true, nil}, clicked, {"bash", false, nil}, clicked, {"computer", false, nil},
		{"computer", true, []store.Point{{X: 610, Y: 310}, {X: 620, Y: 320}}}, {"browser", true, nil},
	}, cards); diff != "" {
		t.Fatalf("the tool cards differ (-want +got):\n%s", diff)
	}

	t.Log("a lower cap removes the oldest at once, and no more than it must")
	r.expectFiles(thread)
	r.capReplays(2)
	kept := r.frames(thread)
	gone := len(all) - len(kept)
	if size := r.expectFiles(thread); gone == 0 || size > 2<<20 || size < 1<<20 || !cmp.Equal(kept, all[gone:]) {
		t.Fatalf("%d of %d frames are left, with %d bytes", len(kept), len(all), size)
	}
	if must(r.Store.Entry(opened[0].Entry)).HasFrames {
		t.Error("the first card still offers a replay")
	}

	t.Log("new frames push out old ones, whatever their Thread")
	before := len(r.pictures(thread))
	other := r.work("", click)
	size := r.expectFiles(thread, other)
	if size > 2<<20 || len(r.frames(other)) == 0 || len(r.pictures(thread)) >= before {
		t.Fatalf("the Threads have %d and %d frames, with %d bytes", len(r.frames(thread)), len(r.frames(other)), size)
	}
	r.check(r.Bots.DeleteThread(other))
	r.expectFiles(thread)

	t.Log("a cap of 0 removes all and records nothing")
	r.capReplays(0)
	r.expectFiles()
	r.work(thread, screenshot)
	r.expectFiles()
	if len(r.frames(thread)) > 0 {
		t.Fatal("frames are still listed")
	}

	r.capReplays(500)
	r.work(thread, screenshot)
	if r.expectFiles(thread) == 0 {
		t.Fatal("recording did not resume")
	}
	must(r.Bots.DeleteBot("Ada"))
	r.expectFiles()
}
