package team

import (
	"cmp"
	"slices"

	"omacrew/agents/team"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// trees has a section for each Project, the latest first. Those of one lead without a Project share one.
func (p *Page) trees(s snapshot) (sections []view.Section) {
	type group struct {
		lead    string
		project int64
	}
	var order []group
	members := map[group][]store.Worker{}
	for _, worker := range s.workers {
		key := group{worker.Lead, worker.Project}
		order = append(slices.DeleteFunc(order, func(other group) bool { return other == key }), key)
		members[key] = append(members[key], worker)
	}
	for _, key := range slices.Backward(order) {
		var project store.Project
		i := slices.IndexFunc(s.projects, func(project store.Project) bool { return project.ID == key.project })
		if i >= 0 {
			project = s.projects[i]
		}
		var spent store.Spent
		for _, worker := range members[key] {
			spent.Tokens, spent.Cost = spent.Tokens+worker.Tokens, spent.Cost+worker.Cost
		}
		led := i18n.Sprintf("Led by %s", s.names[key.lead])
		if project.Completed {
			led = i18n.Sprintf("Completed, led by %s", s.names[key.lead])
		}
		sections = append(sections, view.Section{
			Title: cmp.Or(project.Name, i18n.T("No Project")),
			Note:  view.Dotted(led, spent.Brief()),
			Lines: p.tree(members[key]),
		})
	}
	return sections
}

// tree takes Workers that come after their parents, and puts each below its own.
func (p *Page) tree(workers []store.Worker) (lines []view.Line) {
	listed, children := map[string]bool{}, map[string][]store.Worker{}
	for _, worker := range workers {
		listed[worker.Bot] = true
		if !listed[worker.Parent] {
			worker.Parent = ""
		}
		children[worker.Parent] = append(children[worker.Parent], worker)
	}
	var add func(parent string, indent int)
	add = func(parent string, indent int) {
		for _, worker := range children[parent] {
			lines = append(lines, p.workerLine(worker, indent))
			add(worker.Bot, indent+1)
		}
	}
	add("", 0)
	return lines
}

func (p *Page) workerLine(worker store.Worker, indent int) view.Line {
	look := healthLook(p.services.Workers.HealthOf(worker))
	look.Indent, look.Title, look.Aside = indent, worker.Name, worker.Spent.Brief()
	look.Text = view.Dotted(look.State, worker.Task)
	if worker.State == store.WorkerWorking {
		look.Text, look.Button = view.Dotted(look.State, cmp.Or(worker.Status, worker.Task)), i18n.T("Stop")
	}
	return view.Line{
		Key: worker.Bot, Look: look, Open: func() { p.open(worker.Bot, worker.Thread) },
		Press: func() { p.views.Do(p.Root, func() error { return p.services.Crew.StopThread(worker.Thread) }) },
	}
}

func healthLook(health team.Health) view.Look {
	return map[team.Health]view.Look{
		team.Queued: {Icon: "document-open-recent-symbolic", Style: "dimmed",
			State: i18n.T("Queued")},
		team.Running: {Icon: "content-loading-symbolic", Style: "accent", State: i18n.T("Working")},
		team.Silent:  {Icon: "content-loading-symbolic", Style: "warning", State: i18n.T("Silent")},
		team.NeedsYou: {Icon: "dialog-question-symbolic", Style: "warning",
			State: i18n.T("Needs you")},
		team.Leading: {Icon: "system-users-symbolic", Style: "accent",
			State: i18n.T("Waiting for its Workers")},
		team.Health(store.WorkerDone):   {Icon: "object-select-symbolic", Style: "success", State: i18n.T("Done")},
		team.Health(store.WorkerFailed): {Icon: "dialog-warning-symbolic", Style: "error", State: i18n.T("Failed")},
		team.Health(store.WorkerStopped): {Icon: "media-playback-stop-symbolic", Style: "dimmed",
			State: i18n.T("Stopped")},
	}[health]
}
