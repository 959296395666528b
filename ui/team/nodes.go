package team

import (
	"cmp"
	"slices"
	"strconv"

	"omacrew/agents/team"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// latestBranches is how many Projects and Workers stay directly below a Bot once they have finished.
const latestBranches = 5

// node is a Bot, a Worker, or a heading for some Workers, such as their Project.
type node struct {
	key string
	// bot is the zero value for a heading. Thread is empty except for a Worker.
	bot    store.Bot
	thread string

	title, text string
	// style is the class that colours the state.
	state, style string
	spent        store.Spent
	// working is true of a Worker that can be stopped.
	working bool
	// resting is true of a Bot whose own Turns are over and went well.
	resting bool
	// folded means that the children are hidden until the person asks for them.
	folded   bool
	children []*node
}

// grow returns the Bots, each with its Projects and Workers below it, the latest first.
func grow(s snapshot, healthOf func(store.Worker) team.Health) (roots []*node) {
	leads := map[string]*node{}
	for _, bot := range s.bots {
		if !bot.Worker {
			leads[bot.ID] = botNode(bot)
			roots = append(roots, leads[bot.ID])
		}
	}
	workers, projects := map[string]*node{}, map[int64]*node{}
	for _, worker := range s.workers { // each comes after its parent
		lead := leads[worker.Lead]
		if lead == nil { // it has just been deleted
			continue
		}
		own := workerNode(worker, s.workerBots[worker.Bot], healthOf(worker))
		workers[worker.Bot] = own
		switch parent := workers[worker.Parent]; {
		case parent != nil:
			parent.children = append(parent.children, own)
		case worker.Project == 0:
			lead.children = append(lead.children, own)
		default:
			if projects[worker.Project] == nil {
				projects[worker.Project] = projectNode(s.projects, worker.Project)
				lead.children = append(lead.children, projects[worker.Project])
			}
			projects[worker.Project].children = append(projects[worker.Project].children, own)
		}
	}
	for _, project := range projects {
		project.sumUp()
	}
	for _, lead := range roots {
		slices.Reverse(lead.children)
		lead.foldFinished()
		if lead.resting && lead.hasWork() {
			lead.state, lead.style = describe(team.Leading)
		}
	}
	return roots
}

// descendants lists all nodes below this one.
func (n *node) descendants() (all []*node) {
	for _, child := range n.children {
		all = append(append(all, child), child.descendants()...)
	}
	return all
}

func (n *node) hasWork() bool {
	return n.working || slices.ContainsFunc(n.children, (*node).hasWork)
}

// sumUp makes a heading tell of the Workers below it.
func (n *node) sumUp() {
	count := 0
	for _, below := range n.descendants() {
		if below.thread != "" {
			count++
			n.spent.Tokens += below.spent.Tokens
			n.spent.Cost += below.spent.Cost
		}
	}
	n.text = i18n.Plural("%d Worker", "%d Workers", count)
}

// foldFinished keeps a Bot with a long past from pushing the others off the page. Work that goes on is never hidden.
func (n *node) foldFinished() {
	earlier := &node{key: "earlier " + n.key, title: i18n.T("Earlier"), folded: true}
	var latest []*node
	for i, child := range n.children {
		child.folded = i > 0 && !child.hasWork()
		if i < latestBranches || child.hasWork() {
			latest = append(latest, child)
		} else {
			earlier.children = append(earlier.children, child)
		}
	}
	n.children = latest
	if len(earlier.children) > 0 {
		earlier.sumUp()
		n.children = append(n.children, earlier)
	}
}

func botNode(bot store.BotSummary) *node {
	n := &node{key: bot.ID, bot: bot.Bot, title: view.MarkedName(bot.Bot), text: bot.Gist}
	switch {
	case bot.Waiting:
		n.state, n.style = i18n.T("Needs you"), "accent"
	case bot.State == store.TurnRunning:
		n.state, n.style = i18n.T("Working"), "accent"
	case bot.State == store.TurnFailed:
		n.state, n.style = i18n.T("Failed"), "error"
	default:
		n.state, n.style, n.resting = i18n.T("Idle"), "dimmed", true
	}
	return n
}

func projectNode(projects []store.Project, id int64) *node {
	n := &node{key: "project " + strconv.FormatInt(id, 10), title: i18n.T("No Project")}
	for _, project := range projects {
		if project.ID != id {
			continue
		}
		n.title = project.Name
		if project.Completed {
			n.state, n.style = i18n.T("Completed"), "success"
		}
	}
	return n
}

func workerNode(worker store.Worker, bot store.Bot, health team.Health) *node {
	bot.ID = worker.Bot // even if it has been deleted since the Workers were read
	n := &node{
		key: worker.Bot, bot: bot, thread: worker.Thread, title: worker.Name, text: worker.Task, spent: worker.Spent,
		working: worker.State == store.WorkerWorking,
	}
	if n.working {
		n.text = cmp.Or(worker.Status, worker.Task)
	}
	n.state, n.style = describe(health)
	return n
}

func describe(health team.Health) (state, style string) {
	switch health {
	case team.Queued:
		return i18n.T("Queued"), "dimmed"
	case team.Running:
		return i18n.T("Working"), "accent"
	case team.Silent:
		return i18n.T("Silent"), "warning"
	case team.NeedsYou:
		return i18n.T("Needs you"), "accent"
	case team.Leading:
		return i18n.T("Waiting for its Workers"), "accent"
	case team.Health(store.WorkerDone):
		return i18n.T("Done"), "success"
	case team.Health(store.WorkerFailed):
		return i18n.T("Failed"), "error"
	}
	return i18n.T("Stopped"), "dimmed"
}
