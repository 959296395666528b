package boundary

import (
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"

	"omacrew/agents/access"
	"omacrew/agents/crew"
	"omacrew/agents/grant"
	"omacrew/agents/inbox"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Gate keeps Messages queued while their Thread cannot work in its sandbox. All that waits for the same thing, of one
// Bot and its Workers, waits on one Request.
type Gate struct {
	crew.Indifferent
	config Config
	logins *Logins
	// asking makes looking for a Request and raising it one step.
	asking sync.Mutex
}

// NewGate returns a Gate.
func NewGate(config Config, logins *Logins) *Gate {
	g := &Gate{config: config, logins: logins}
	config.Inbox.Handle(store.Blocked, g.decide)
	config.Roster.OnSignIn(g.lookAgainOrLog)
	config.Bots.OnReach(g.reachChanged)
	return g
}

// blockage is what a Thread waits for. The zero value is nothing.
type blockage struct {
	// request has no id, and is equal in its Subject for all that is blocked alike.
	request store.Request
	lead    string
}

func (b blockage) isLike(other blockage) bool {
	return b.lead == other.lead && b.request.Subject == other.request.Subject
}

func (b blockage) lacksLogin() bool {
	kind, _ := b.request.Obstacle()
	return kind == store.NoLogin
}

func (g *Gate) blockageOf(thread store.Thread) (blockage, error) {
	s, err := g.config.subjectOf(thread)
	if err != nil {
		return blockage{}, err
	}
	agent, err := g.config.Roster.Member(s.Bot.Agent)
	if err != nil {
		return blockage{}, nil //nolint:nilerr // the Turn fails, and says so
	}
	obstacle := g.config.Boxes.ObstacleOf(s, agent.Agent)
	if obstacle == (access.Obstacle{}) {
		obstacle, err = g.logins.obstacleOf(s.Bot, agent)
	}
	if err != nil || obstacle == (access.Obstacle{}) {
		return blockage{}, err
	}
	lead, err := g.config.leadOf(s.Bot.ID)
	return blockage{lead: lead, request: requestFor(thread, obstacle)}, err
}

func subjectFor(kind store.ObstacleKind, about string) string { return string(kind) + ":" + about }

func requestFor(thread store.Thread, obstacle access.Obstacle) store.Request {
	return store.Request{
		Thread: thread.ID, Bot: thread.Bot, Kind: store.Blocked, Subject: subjectFor(obstacle.Kind, obstacle.About),
		Summary: obstacle.Summary, Details: obstacle.Details, Options: []string{i18n.T("Give Full Access")},
		Freeform: obstacle.Kind == store.RefusedFolder,
	}
}

// MayRun implements [crew.Observer].
func (g *Gate) MayRun(r *crew.Runner) (bool, error) {
	found, err := g.blockageOf(r.Thread())
	if err != nil {
		return false, err
	}
	if found.lead != "" { // which may be a stand-in's trouble alone
		hasLeft, err := r.LeaveSubstitute()
		if err != nil {
			return false, err
		}
		if hasLeft {
			return g.MayRun(r)
		}
	}
	if found.lacksLogin() {
		return g.logins.mayTry(r.Thread().ID)
	}
	isFree := found.lead == ""
	asks, err := g.config.Inbox.Asks(r.Thread().ID, store.Blocked)
	if err != nil || isFree && !asks {
		return isFree, err
	}
	withdrew, err := g.updateRequests(found)
	if withdrew && err == nil {
		err = g.config.Crew.ResumeQueue() // others may have waited on the same Request
	}
	return isFree, err
}

// updateRequests withdraws those that no longer hold, and raises one for a blockage that has none.
func (g *Gate) updateRequests(wanted blockage) (withdrew bool, err error) {
	g.asking.Lock()
	defer g.asking.Unlock()
	requests, err := g.config.Inbox.Requests()
	if err != nil {
		return false, err
	}
	isAsked := wanted.lead == ""
	for _, request := range requests {
		if request.Kind != store.Blocked {
			continue
		}
		now, err := g.blockageOf(store.Thread{ID: request.Thread, Bot: request.Bot})
		if err == nil && now.request.Subject != request.Subject {
			withdrew, err = true, g.config.Inbox.Withdraw(request)
		} else if now.isLike(wanted) {
			isAsked = true
		}
		if err != nil && !errors.Is(err, store.ErrNotFound) {
			return withdrew, err
		}
	}
	if !isAsked {
		_, err = g.config.Inbox.Raise(wanted.request)
	}
	return withdrew, err
}

func (g *Gate) lookAgain() error {
	if _, err := g.updateRequests(blockage{}); err != nil {
		return err
	}
	return g.config.Crew.ResumeQueue()
}

func (g *Gate) lookAgainOrLog() {
	if err := g.lookAgain(); err != nil {
		slog.Error("could not look again at the work that waits for its sandbox", "error", err)
	}
}

// Stopping withdraws the Thread's Request. Any other that waits on it then raises its own.
func (g *Gate) Stopping(r *crew.Runner, _ crew.Stop) error {
	asks, err := g.config.Inbox.Asks(r.Thread().ID, store.Blocked)
	if err != nil || !asks {
		return err
	}
	return errors.Join(g.config.Inbox.WithdrawAll(r.Thread().ID, store.Blocked), g.config.Crew.ResumeQueue())
}

// decide takes a plain yes to mean that the person has mended the cause. Only the option gives full access, and
// a typed answer is another folder.
func (g *Gate) decide(request store.Request, response inbox.Response) error {
	found, err := g.blockageOf(store.Thread{ID: request.Thread, Bot: request.Bot})
	switch {
	case err != nil:
		return err
	case found.request.Subject != request.Subject:
		return g.lookAgain()
	case !response.Accepted:
		return g.stopAll(found)
	case len(response.Chosen) > 0:
		_, err := g.config.Bots.EditBot(response.Actor, found.lead, func(bot *store.Bot) { bot.FullAccess = true })
		return err
	case response.Text != "" && request.Freeform:
		return g.replaceFolder(response.Actor, found, response.Text)
	case found.lacksLogin():
		return g.logins.tryAgain(found.lead)
	}
	return i18n.Errorf("%s To go without the sandbox, run: omacrewctl bot edit %s --access full",
		found.request.Summary+" "+wayForward(request), found.lead)
}

func wayForward(request store.Request) string {
	switch kind, about := request.Obstacle(); kind {
	case store.NoSignIn:
		agent, name, _ := strings.Cut(about, ":")
		return i18n.Sprintf("Run: omacrewctl agent sign-in %s %q.", agent, name)
	case store.RefusedFolder:
		return i18n.Sprintf("Run: omacrewctl answer %d FOLDER.", request.ID)
	case store.NoSandbox, store.NoLogin:
	}
	return i18n.T("Run “omacrewctl doctor” for the cause.")
}

// waitingOn lists the Threads that wait for the same thing. The one with the Request comes last, since the others would
// each raise it again once that has gone.
func (g *Gate) waitingOn(blocked blockage) (threads []store.Thread, err error) {
	due, err := g.config.Store.DueThreads()
	if err != nil {
		return nil, err
	}
	due = slices.DeleteFunc(due, func(id string) bool { return id == blocked.request.Thread })
	for _, id := range append(due, blocked.request.Thread) {
		thread, threadErr := g.config.Store.Thread(id)
		if found, _ := g.blockageOf(thread); threadErr == nil && found.isLike(blocked) {
			threads = append(threads, thread)
		}
	}
	return threads, nil
}

// stopAll holds the Messages that wait for something, as a Stop does.
func (g *Gate) stopAll(blocked blockage) error {
	threads, err := g.waitingOn(blocked)
	for _, thread := range threads {
		err = errors.Join(err, g.config.Crew.StopThread(thread.ID))
	}
	return err
}

// replaceFolder puts another in place of a refused one, for the Bot and for the Threads that wait.
func (g *Gate) replaceFolder(actor grant.Actor, blocked blockage, typed string) error {
	_, refused := blocked.request.Obstacle()
	replace := func(folders ...string) (replaced []string) {
		for _, folder := range folders {
			if folder == refused {
				folder = typed
			}
			replaced = append(replaced, folder)
		}
		return replaced
	}
	threads, err := g.waitingOn(blocked)
	if err != nil {
		return err
	}
	_, err = g.config.Bots.EditBot(actor, blocked.lead, func(bot *store.Bot) {
		bot.Folder, bot.Shared = replace(bot.Folder)[0], replace(bot.Shared...)
	})
	for _, thread := range threads {
		if err == nil && slices.Contains(thread.MoreFolders, refused) {
			err = g.config.Threads.SetMoreFolders(actor, thread.ID, replace(thread.MoreFolders...))
		}
		if err == nil && thread.Folder == refused {
			err = g.config.Threads.MoveThread(actor, thread.ID, typed)
		}
	}
	return errors.Join(err, g.lookAgain())
}

// reachChanged ends the processes of a Bot that has lost something, which would otherwise keep it until they end.
func (g *Gate) reachChanged(before, after store.Bot) error {
	before.Plugins, after.Plugins = nil, nil // which are refused call by call
	if after.Agent != before.Agent {
		before.SignIn = after.SignIn // the former Agent finishes its Turn with its own
	}
	hasLost := before.Exceeds(after.Reach) && !after.FullAccess
	if hasLost || before.OwnLogins != after.OwnLogins || before.FullAccess != after.FullAccess {
		workers, err := g.config.Store.Descendants(after.ID)
		if err != nil {
			return err
		}
		g.takeBack(after.ID, hasLost)
		for _, worker := range workers {
			g.takeBack(worker.Bot, hasLost)
		}
	}
	return g.lookAgain()
}

// takeBack ends a Bot's Screen with its apps, and if so asked the processes of its Threads.
func (g *Gate) takeBack(bot string, withProcesses bool) {
	if withProcesses {
		why := i18n.T("The person has changed what you can reach, so your programs have ended. Carry on.")
		g.config.Crew.PostToAll(bot, func(r *crew.Runner) error { return g.config.restart(r, why, false) })
	}
	g.config.Bots.Release(bot)
}
