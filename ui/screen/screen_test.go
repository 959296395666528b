package screen

import (
	"context"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/crew"
	"omacrew/build-aux/testbed"
	"omacrew/computer"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/uitest"
	"omacrew/ui/view"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func residentMiB(t *testing.T) int {
	t.Helper()
	var total, resident int
	statm, err := os.ReadFile("/proc/self/statm")
	if _, failure := fmt.Sscan(string(statm), &total, &resident); err != nil || failure != nil {
		t.Fatal(err, failure)
	}
	return resident * os.Getpagesize() >> 20
}

func startServices(t *testing.T) view.Services {
	t.Helper()
	dir := testbed.Dir(t)
	database, err := store.Open(filepath.Join(dir, "data"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { database.Close() })
	service, err := crew.Start(crew.Config{Store: database})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(service.Close)
	screens := computer.New(computer.Config{
		RuntimeDir: filepath.Join(dir, "run"), ProfileDir: filepath.Join(dir, "profile"), Workspace: dir, Path: os.Getenv("PATH"),
	})
	t.Cleanup(screens.Close)
	if err := screens.Configure(computer.Settings{Size: image.Pt(1280, 720), MaxScreens: 1}); err != nil {
		t.Fatal(err)
	}
	return view.Services{Crew: service, Computer: screens}
}

// The whole path is real: a terminal on a 720p Screen, WayVNC, our client, and the pane in a window. A frame is
// 3.5 MiB, so keeping even one in two hundred would show.
func TestMemoryIsFlatOver2000Frames(t *testing.T) {
	const warmUp, frames, slackMiB = 100, 2000, 30
	runtime.LockOSThread() // this goroutine is GTK's main thread
	for _, variable := range uitest.NewDesktop(t, 480, 320).Env() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	services := startServices(t)
	counter := computer.Action{Action: "open_app", App: "foot", Args: []string{"bash", "-c", `while :; do printf '\r%d' $((++n)); read -rt 0.01; done`}}
	if _, err := services.Computer.Act(t.Context(), "bot", []computer.Action{counter}); err != nil {
		t.Fatal(err)
	}

	adw.Init()
	views := view.NewContext(services)
	defer views.Close()
	pane := New(views)
	defer pane.Close()
	pane.Show("bot", "Ada")
	window := gtk.NewWindow()
	defer window.Destroy()
	window.SetChild(pane.Root)
	window.Present()

	painted := 0
	pane.Picture.NotifyProperty("paintable", func() { painted++ })
	awaitFrames := func(count int) {
		patience, cancel := context.WithTimeout(t.Context(), testbed.Patience)
		defer cancel()
		defer context.AfterFunc(patience, glib.MainContextDefault().Wakeup)()
		for target := painted + count; painted < target; glib.MainContextDefault().Iteration(true) {
			if patience.Err() != nil {
				t.Fatalf("the frames stopped after %d", painted)
			}
		}
	}
	awaitFrames(warmUp)
	before := residentMiB(t)
	for painted < warmUp+frames {
		awaitFrames(50)
		if now := residentMiB(t); now > before+slackMiB {
			t.Fatalf("memory grew from %d MiB to %d MiB in %d frames", before, now, painted-warmUp)
		}
	}
	t.Logf("%d MiB before and %d MiB after %d frames", before, residentMiB(t), frames)
}
