package access

import (
	"errors"

	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// This file keeps a Worker within what its parent has now, which may be less than when it was spawned.

// parentsFiles returns the folders of the Thread that has spawned a Worker. It is nil, which holds everything, for a Bot
// that is no Worker.
func (b *Boxes) parentsFiles(bot store.Bot) (*sandbox.Box, error) {
	if !bot.Worker {
		return nil, nil
	}
	worker, _, err := b.config.Store.AsWorker(bot.ID)
	if err != nil {
		return nil, err
	}
	var parent Subject
	parent.Bot, err = b.config.Store.Bot(worker.Parent)
	if err != nil {
		return nil, err
	}
	parent.Thread, err = b.config.Store.Thread(worker.ParentThread)
	if err != nil {
		return nil, err
	}
	box := sandbox.New(b.limits())
	err = b.addFolders(box, parent)
	if _, isRefused := errors.AsType[*FolderError](err); isRefused { // which the parent then lacks
		err = nil
	}
	return box, err
}

// checkFolderOf is [Boxes.CheckFolder] that also refuses what a Worker's parent lacks. For a Checkout, the parent must
// be able to read the original.
func (b *Boxes) checkFolderOf(bot store.Bot, folder string, parents *sandbox.Box) error {
	if err := b.CheckFolder(bot, folder); err != nil {
		return err
	}
	checkout, err := b.checkoutOf(folder)
	if err != nil {
		return err
	}
	needed, hasIt := folder, parents.Writes
	if checkout.Repository != "" {
		needed, hasIt = checkout.Repository, parents.Reads
	}
	if hasIt(sandbox.Resolved(needed)) || !exists(needed) {
		return nil
	}
	reason := i18n.Sprintf("A Worker cannot have %s, which its parent lacks. You can share it with their Bot.", needed)
	return &FolderError{Folder: needed, Reason: reason}
}

// refusalOf returns the first of a Subject's folders that it cannot have, or nil.
func (b *Boxes) refusalOf(s Subject) *FolderError {
	parents, _ := b.parentsFiles(s.Bot) // a failure comes again when the Box is built, and ends the Turn
	for _, folder := range s.Folders() {
		if refusal, isRefused := errors.AsType[*FolderError](b.checkFolderOf(s.Bot, folder, parents)); isRefused {
			return refusal
		}
	}
	return nil
}
