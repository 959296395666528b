package team

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"omacrew/agents/bots"
	"omacrew/agents/grant"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// Opinions has one Bot review what another has changed, in a Group of the two.
type Opinions struct {
	config Config
	groups *Groups
}

// NewOpinions returns an Opinions.
func NewOpinions(config Config, groups *Groups) *Opinions {
	return &Opinions{config: config, groups: groups}
}

// Reviewers lists the Bots that could review a Turn. Those on another Agent come first, since they see other things.
func (o *Opinions) Reviewers(turnID int64) ([]store.Bot, error) {
	turn, err := o.config.Store.Turn(turnID)
	if errors.Is(err, store.ErrNotFound) { // its Thread has just been deleted
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	thread, err := o.config.Store.Thread(turn.Thread)
	if err != nil {
		return nil, err
	}
	author, err := o.config.Store.Bot(thread.Bot)
	if err != nil || author.Worker || author.IsGroup() {
		return nil, err
	}
	summaries, err := o.config.Store.BotSummaries()
	var onOthers, onSame []store.Bot
	for _, bot := range summaries {
		switch {
		case bot.Worker || bot.ID == author.ID:
		case bot.Agent == author.Agent:
			onSame = append(onSame, bot.Bot)
		default:
			onOthers = append(onOthers, bot.Bot)
		}
	}
	return slices.Concat(onOthers, onSame), err
}

// Ask begins a Thread in which a reviewer gets a Turn's Messages, its reply and its diff. An empty reviewer is the first of
// [Opinions.Reviewers], and a turn of zero the latest that has changed files. It is a grant, since the reviewer gets the folder.
func (o *Opinions) Ask(
	ctx context.Context, actor grant.Actor, work store.Work, reviewerName string,
) (store.Message, error) {
	if err := actor.MayGrant(); err != nil {
		return store.Message{}, err
	}
	from, turn, patch, err := o.readWork(ctx, work)
	if err != nil {
		return store.Message{}, err
	}
	author, reviewer, err := o.pairFor(from, turn, reviewerName)
	if err != nil {
		return store.Message{}, err
	}
	group, err := o.groupOf(actor, author, reviewer)
	if err != nil {
		return store.Message{}, err
	}
	title := bots.TitleOf(i18n.Sprintf("Second opinion: %s", from.Title))
	thread, err := o.config.Store.Seed(store.Thread{Bot: group.ID, Title: title, Folder: from.Folder}, author.ID, turn)
	if err != nil {
		return store.Message{}, err
	}
	message, err := o.request(group, thread, author, reviewer, patch)
	if err != nil {
		return message, errors.Join(err, o.config.Bots.DropThread(thread))
	}
	o.config.Crew.Queued(thread)
	return message, nil
}

// readWork returns the Thread in which a Turn was taken, which is a member's in a Group, with the Turn's id and its diff.
func (o *Opinions) readWork(
	ctx context.Context,
	work store.Work,
) (from store.Thread, turn int64, patch string, err error) {
	if work.Turn == 0 {
		work.Turn, err = o.config.Changes.Undoer.LatestTurn(ctx, work.Thread, false)
		if err != nil {
			return from, 0, "", err
		}
	}
	taken, err := o.config.Store.Turn(work.Turn)
	if err != nil {
		return from, 0, "", err
	}
	from, err = o.config.Store.Thread(taken.Thread)
	if err != nil {
		return from, 0, "", err
	}
	review, err := o.config.Changes.Reviews.Review(ctx, changes.Scope{Work: work})
	if err != nil {
		return from, 0, "", err
	}
	if len(review.Files) == 0 {
		return from, 0, "", i18n.Errorf("That Turn has changed no files, so there is nothing to review.")
	}
	patch, err = o.config.Changes.Reviews.Patch(ctx, review, from.Folder)
	return from, work.Turn, patch, err
}

func (o *Opinions) pairFor(from store.Thread, turn int64, reviewerName string) (author, reviewer store.Bot, err error) {
	author, err = o.config.Store.Bot(from.Bot)
	if err != nil {
		return author, reviewer, err
	}
	if author.Worker || author.IsGroup() {
		return author, reviewer, i18n.Errorf(
			"That work is a Worker’s or a former member’s, and neither can be in a Group.",
		)
	}
	if strings.TrimSpace(reviewerName) == "" {
		others, err := o.Reviewers(turn)
		if len(others) == 0 {
			return author, reviewer, errors.Join(
				err,
				i18n.Errorf("A second opinion needs a second Bot. Create one first."),
			)
		}
		reviewerName = others[0].ID
	}
	reviewer, err = o.config.Store.FindBot(reviewerName)
	if err != nil {
		return author, reviewer, err
	}
	if reviewer.ID == author.ID {
		return author, reviewer, i18n.Errorf("%s made these changes. Choose another Bot.", author.Name)
	}
	return author, reviewer, o.config.Boxes.CheckFolder(reviewer, from.Folder)
}

// groupOf finds or makes the Group of just those two. The author leads, so that "fix that" goes to it.
func (o *Opinions) groupOf(actor grant.Actor, author, reviewer store.Bot) (store.Bot, error) {
	groups, err := o.config.Store.Groups()
	if err != nil {
		return store.Bot{}, err
	}
	for _, group := range groups {
		if len(group.Members) == 2 && group.Members[0].ID == author.ID && group.Members[1].ID == reviewer.ID {
			return group, nil
		}
	}
	const longest = bots.MaxNameLength/2 - 8
	pair := i18n.Sprintf("%s and %s", plain.Excerpt(author.Name, longest), plain.Excerpt(reviewer.Name, longest))
	name := pair
	for number := 2; ; number++ {
		_, err := o.config.Store.Bot(name)
		if errors.Is(err, store.ErrNotFound) {
			return o.groups.CreateGroup(actor, store.Bot{Name: name, Members: []store.Bot{author, reviewer}})
		}
		if err != nil {
			return store.Bot{}, err
		}
		name = fmt.Sprintf("%s %d", pair, number)
	}
}

func (o *Opinions) request(
	group store.Bot,
	thread string,
	author, reviewer store.Bot,
	patch string,
) (store.Message, error) {
	diff, err := o.config.Store.SaveAttachment(group.ID, "changes.diff", strings.NewReader(patch))
	if err != nil {
		return store.Message{}, err
	}
	// Translators: the first is a mention, such as @Ada, and the second the name of another Bot.
	text := i18n.Sprintf("%s Please review the changes that %s has made. The diff is attached. "+
		"Name any bugs, risks and missing tests, the worst first, and change no files.", "@"+reviewer.Name, author.Name)
	message, err := o.config.Store.Enqueue(store.Thread{ID: thread}, text, []store.Attachment{diff}, store.Place{})
	if err != nil {
		store.DiscardAttachments(diff)
	}
	return message, err
}
