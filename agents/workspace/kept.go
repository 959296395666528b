package workspace

import (
	"crypto/rand"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omacrew/agents/workspace/checkout"
	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// This file has the Checkouts that wait for the person.

// sweep settles what the last run of the app left in use, and adopts the folders of which nothing is on record.
func (c *Checkouts) sweep() {
	entries, _ := os.ReadDir(c.config.Checkouts) // it is not there before the first Worker
	for _, entry := range entries {
		name, unfinished := strings.CutPrefix(entry.Name(), checkout.UnfinishedPrefix)
		path := filepath.Join(c.config.Checkouts, name)
		var err error
		if unfinished {
			unlock := c.lock(path)
			err = folder.Remove(filepath.Join(c.config.Checkouts, entry.Name()))
			unlock()
		} else if entry.IsDir() && c.life.Err() == nil {
			err = c.adopt(path)
			if err == nil {
				_, err = c.Settle(path, "")
			}
		}
		if err != nil {
			slog.Warn("could not look at a Worker's checkout", "checkout", path, "error", err)
		}
	}
}

func (c *Checkouts) adopt(path string) error {
	defer c.lock(path)()
	if _, err := c.config.Store.Checkout(path); !errors.Is(err, store.ErrNotFound) {
		return err
	}
	found := store.Checkout{Path: path, WorkerName: filepath.Base(path), State: store.CheckoutUsed, Adopted: true}
	found.Repository, found.Branch = c.gitFor(&found).Origin(c.life, path)
	found.Source = found.Repository
	if err := c.life.Err(); err != nil {
		return err
	}
	return c.config.Store.PutCheckout(found)
}

// Kept lists those that hold work, the latest first.
func (c *Checkouts) Kept() ([]store.Checkout, error) {
	<-c.swept
	kept, err := c.config.Store.KeptCheckouts()
	return slices.DeleteFunc(kept, func(found store.Checkout) bool {
		_, err := os.Lstat(found.Path)
		return err != nil || c.pathOf(found.Path) != found.Path
	}), err
}

// Find finds one that is kept by its path, the name of its folder, its branch, or its Worker's id or name.
func (c *Checkouts) Find(typed string) (store.Checkout, error) {
	kept, err := c.Kept()
	if err != nil {
		return store.Checkout{}, err
	}
	typed = plain.OneLine(typed)
	kept = slices.DeleteFunc(kept, func(found store.Checkout) bool {
		names := []string{
			found.Path,
			filepath.Base(found.Path),
			found.Branch,
			found.DeliveredAs,
			found.Worker,
			found.WorkerName,
		}
		return !slices.ContainsFunc(
			names,
			func(name string) bool { return name != "" && strings.EqualFold(name, typed) },
		)
	})
	switch len(kept) {
	case 0:
		return store.Checkout{}, store.Missing(i18n.Sprintf("No kept files go by “%s”.", typed))
	case 1:
		return kept[0], nil
	default:
		return store.Checkout{}, i18n.Errorf("Several Workers called “%s” have kept files. Say which by its id.", typed)
	}
}

// Discard is the person's removal of one with all that it holds. Its branch stays in their repository unless that is
// merged. A Thread that works apart starts afresh from their last commit.
func (c *Checkouts) Discard(path string) error {
	_, err := c.change(path, func(found *store.Checkout) error {
		use, err := c.config.Store.UseOfCheckout(found.Path, "")
		if err != nil {
			return err
		}
		if use.Busy {
			return i18n.Errorf("A Bot is working in %s. Stop it first.", found.Path)
		}
		if !c.deliver(found) && checkout.IsRepository(found.Repository) {
			return i18n.Errorf("The commits in %s could not be put on a branch, so nothing was deleted.", found.Path)
		}
		if err := c.remove(found); err != nil || found.Thread == "" {
			return err
		}
		// Its old branch would bring the commits back.
		found.Branch = checkout.BranchPrefix + filepath.Base(found.Path) + "-" + strings.ToLower(rand.Text()[:4])
		found.Base = ""
		return nil
	})
	return err
}
