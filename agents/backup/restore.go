package backup

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/agents/grant"
	"omacrew/agents/schedule"
	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Restored is what a restore has left for the person to do.
type Restored struct {
	// HeldMessages counts the queued ones, StoppedWorkers those that were at work, and PausedSchedules names those
	// that would repeat something. All of it may have been done since the backup was made.
	HeldMessages, StoppedWorkers int
	PausedSchedules              []string
	// SignIns names what needs a key or a sign-in, and MissingFolders those that are named but not here.
	SignIns, MissingFolders []string
}

// Notes says it in sentences.
func (r Restored) Notes() (notes []string) {
	if len(r.SignIns) > 0 {
		notes = append(
			notes,
			i18n.Sprintf("These need their key or a sign-in again: %s", strings.Join(r.SignIns, ", ")),
		)
	}
	if r.HeldMessages > 0 {
		notes = append(notes, i18n.Plural("%d queued Message is held, since it may have run already.",
			"%d queued Messages are held, since they may have run already.", r.HeldMessages))
	}
	if r.StoppedWorkers > 0 {
		notes = append(notes, i18n.Plural("%d Worker is stopped, since it may have finished already.",
			"%d Workers are stopped, since they may have finished already.", r.StoppedWorkers))
	}
	if len(r.PausedSchedules) > 0 {
		notes = append(notes, i18n.Sprintf("These Schedules are paused, since they may have run already: %s",
			strings.Join(r.PausedSchedules, ", ")))
	}
	if len(r.MissingFolders) > 0 {
		notes = append(notes, i18n.Sprintf("These folders are not on this computer: %s", some(r.MissingFolders)))
	}
	return notes
}

// Restore is [Service.Stage] followed by a restart of the app. It is a grant, since a backup brings back the
// permissions that it was made with.
func (s *Service) Restore(ctx context.Context, actor grant.Actor, path string) (Restored, error) {
	if err := actor.MayGrant(); err != nil {
		return Restored{}, err
	}
	restored, err := s.Stage(ctx, path)
	if err == nil {
		s.config.Restart()
	}
	return restored, err
}

// Stage unpacks and checks a backup or a copy of the database, which the next [store.Open] puts in place. Until then
// nothing else changes.
func (s *Service) Stage(ctx context.Context, path string) (Restored, error) {
	end, err := s.begin()
	if err != nil {
		return Restored{}, err
	}
	defer end()
	scratch, err := store.NewScratch(s.config.DataDir)
	if err != nil {
		return Restored{}, err
	}
	defer folder.Remove(scratch) //nolint:errcheck // the next start removes it too

	var restored Restored
	made, err := s.unpack(ctx, path, scratch)
	if err == nil {
		restored, err = s.prepare(ctx, scratch, made)
	}
	if newer, isNewer := errors.AsType[*store.NewerError](err); isNewer {
		return restored, &store.NewerError{Path: path, Found: newer.Found, Known: newer.Known}
	}
	if damaged, isDamaged := errors.AsType[*store.DamagedError](err); isDamaged {
		return restored, notABackup(path, damaged.Cause)
	}
	if err != nil {
		return restored, err
	}
	return restored, store.Stage(scratch, s.config.DataDir)
}

// prepare migrates an unpacked backup, and fits it to this computer and this moment.
func (s *Service) prepare(ctx context.Context, dir string, made manifest) (restored Restored, err error) {
	database, err := store.Open(dir)
	if err != nil {
		return restored, err
	}
	defer func() { err = errors.Join(err, database.Close(), os.RemoveAll(filepath.Join(dir, store.CopiesName))) }()
	if err := errors.Join(database.Check(), database.CheckFileNames()); err != nil {
		return restored, err
	}
	if !slices.Contains(made.Parts, store.ReplaysName) {
		if err := database.ForgetReplays(); err != nil {
			return restored, err
		}
	}
	moved := s.movesOf(made)
	if len(moved) > 0 {
		if err := errors.Join(database.MovePaths(moved.inPath, moved.inJSON), moved.inFiles(dir)); err != nil {
			return restored, err
		}
	}

	var errs [4]error
	restored.HeldMessages, restored.StoppedWorkers, errs[0] = database.HoldAllWork()
	restored.PausedSchedules, errs[1] = holdSchedules(database, time.Now())
	restored.SignIns, errs[2] = s.settleSecrets(ctx, database)
	restored.MissingFolders, errs[3] = s.missingFolders(database)
	if err := errors.Join(errs[:]...); err != nil || len(restored.Notes()) == 0 {
		return restored, err
	}
	_, err = database.OpenRequest(store.Request{
		Kind:    store.Restored,
		BotName: "Omacrew",
		Summary: i18n.T("Some things need you after the restore."),
		Details: strings.Join(restored.Notes(), "\n\n"),
	})
	return restored, err
}

// holdSchedules keeps what has come due since the backup from being done again. A Schedule that only repeats goes on
// from now. A single run is paused, and so is a check that would report what may have been dealt with: a restored folder
// always looks changed. It returns the names of those that it has paused.
func holdSchedules(database *store.Store, now time.Time) (paused []string, err error) {
	schedules, err := database.Schedules("")
	if err != nil {
		return nil, err
	}
	for _, due := range schedules {
		passed := !due.Next.Local().After(now)
		if due.Next == 0 || due.PausedBy == store.PausedByPerson || !passed && due.Folder == "" {
			continue
		}
		if runs, previewErr := schedule.Preview(due.Timing, now, 1); previewErr == nil && due.Command+due.Folder == "" {
			due.Next = store.Time(runs[0].UnixMilli())
		} else {
			due.PausedBy = store.PausedByPerson
			paused = append(paused, due.Name)
		}
		if err := database.SaveSchedule(due); err != nil {
			return nil, err
		}
	}
	return paused, nil
}

func (s *Service) missingFolders(database *store.Store) ([]string, error) {
	folders, err := database.FoldersInUse()
	return slices.DeleteFunc(folders, func(path string) bool {
		if within, ours := strings.CutPrefix(path, s.config.DataDir+"/"); ours {
			_, err := os.Stat(filepath.Join(database.Dir(), within))
			if err == nil || within == store.WorkspaceName {
				return true
			}
		}
		_, err := os.Stat(path)
		return err == nil
	}), err
}
