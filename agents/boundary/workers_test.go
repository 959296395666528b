package boundary_test

import (
	"fmt"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/team"
	"omacrew/store"
)

func (r rig) hireIn(parent agenttest.Turn, folder string, sharesFolder bool) agenttest.Turn {
	r.T.Helper()
	wanted := team.Spawning{Task: fmt.Sprint("Work ", sharesFolder), Folder: folder, SharesFolder: sharesFolder}
	return r.Next(must(r.Workers.Spawn(r.T.Context(), parent.Caller, wanted)).Bot, "Work")
}

func TestAWorkerCannotChangeWhatItsParentCannot(t *testing.T) {
	r := newRig(t)
	r.repository()
	r.Write("Work/app/.claude/settings.json", "{}")
	lead := r.Lead()
	for folder, protected := range map[string]string{".git": "config", ".claude": "settings.json"} {
		worker := r.hireIn(lead, folder, true)
		r.mustInSandbox(worker.Bot, worker.Thread, "touch new && test -e "+protected+" && ! touch "+protected)
	}
}

func TestAWorkerGetsNoRepositoryThatItsParentLacks(t *testing.T) {
	r := newRig(t)
	main, folder := r.repository(), r.folder("Other")
	r.outside(main, "git worktree add -q "+folder+"/linked")
	r.edit(func(bot *store.Bot) { bot.Folder = folder })
	lead := r.Lead()
	for _, sharesFolder := range []bool{true, false} {
		worker := r.hireIn(lead, "linked", sharesFolder)
		r.mustInSandbox(worker.Bot, worker.Thread, "cat notes && ! test -e "+main+"/.git")
	}
}

func TestAWorkerWaitsOnceItsParentHasLostItsFolder(t *testing.T) {
	for name, sharesFolder := range map[string]bool{"in the folder": true, "in a copy": false} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			folder := r.repository()
			r.edit(func(bot *store.Bot) { bot.Folder, bot.Shared = "", []string{folder} })
			worker := r.hireIn(r.Lead(), folder, sharesFolder)

			r.edit(func(bot *store.Bot) { bot.Shared = nil })
			request := r.AwaitRequest(store.Blocked)
			r.ExpectContains(request.Summary, folder, "parent lacks")
			if _, err := r.Launcher.Sandbox(worker.Bot, worker.Thread); err == nil {
				t.Error("the Worker still has a sandbox with the folder")
			}

			r.edit(func(bot *store.Bot) { bot.Shared = []string{folder} })
			r.Next(worker.Bot)
			r.expectNoRequest()
		})
	}
}
