package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestThePersonBacksUpRestoresAndClearsInPreferences(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) { h.thread(h.bot("Ada"), "About apples", "Apples are fine.") })
	report := filepath.Join(r.workspace(), "report.txt")
	writeFile(t, report, "Before")
	fromPlugin := filepath.Join(r.paths.State, "plugin-files", "chart.svg")
	writeFile(t, fromPlugin, strings.Repeat("x", 250_000))
	r.start()
	r.FindText("Apples are fine.")

	r.openPreferences("Storage")
	r.tabTo("button", "Clear Files from Plugins")
	r.inspect("preferences-storage")
	r.Find("button", "Clear Files from Plugins").Press()
	r.FindText("Bots can no longer open")
	r.Find("button", "Clear").Press()
	r.Find("", "Back Up…")
	r.AwaitGone("button", "Clear Files from Plugins")
	if _, err := os.Stat(fromPlugin); err == nil {
		t.Error("the cleared file is still there")
	}

	backup := r.inHome("crew.zip")
	r.Find("", "Back Up…").Press()
	r.choosePath("Back Up", "Save", backup)
	r.FindText("The backup does not hold")
	r.inspect("backed-up")
	r.Key("Return")
	r.AwaitGone("label", "Backed Up")

	writeFile(t, report, "After")
	call(r, client.CreateBot, client.NewBot{Name: "Bob", Agent: "pi"})
	r.Find("", "Restore…").Press()
	r.choosePath("Restore", "Open", backup)
	r.FindText("Go Back to “crew.zip”?")
	r.inspect("restore")
	r.Find("button", "Restore").Press()
	r.AwaitGone("button", "Restore")
	r.Await("the restored app", func() bool { return r.Has("list item", "Ada") && !r.Has("list item", "Bob") })
	r.FindText("Apples are fine.")
	if content, err := os.ReadFile(report); string(content) != "Before" {
		t.Errorf("the Shared Workspace holds %q (%v)", content, err)
	}
}

func TestAnEmptyDatabaseIsReplacedByTheDailyCopyOnRequest(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) { h.thread(h.bot("Ada"), "About apples", "Apples are fine.") })
	r.start()
	r.FindText("Apples are fine.")
	r.quit()

	writeFile(t, filepath.Join(r.paths.Data, store.DatabaseName), "")
	r.start()
	r.FindText("it is empty")
	r.inspect("damaged-with-copy")
	r.Find("button", "Restore the Copy of "+store.DailyCopies(r.paths.Data)[0].Day).Press()
	r.FindText("Apples are fine.")
	if err := os.Truncate(r.paths.Log(), 0); err != nil { // the first start has rightly logged an error
		t.Fatal(err)
	}
}
