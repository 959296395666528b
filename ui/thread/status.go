package thread

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/files"
	"omacrew/ui/launcher"
	"omacrew/ui/manage"
	"omacrew/ui/view"
)

// statusLine shows where a Thread works and what it has used. The folder's popover holds the Bot's files.
type statusLine struct {
	Root                        *gtk.Widget
	FolderButton, AgentButton   *gtk.MenuButton
	AddFolder, Uncommitted      *gtk.Button
	Apart                       *gtk.CheckButton
	FolderCount, Selection      *gtk.Label
	Popover                     *gtk.Popover
	Folder, Branch, Path, Usage *gtk.Label
	FilesArea                   *gtk.Widget
	FilesBox, MoreFolders       *gtk.Box

	views    *view.Context
	services Services
	files    *files.Strip
	// shown is what the branch was last looked up for. A Turn may have switched it.
	shown                     location
	cancelBranch, cancelFiles context.CancelFunc
}

type location struct {
	thread, folder string
	turn           store.TurnState
}

func newStatusLine(
	views *view.Context,
	services Services,
	actions gio.ActionMapper,
	move func(folder string),
) *statusLine {
	s := &statusLine{
		views:        views,
		services:     services,
		files:        files.NewStrip(views, 48, nil),
		cancelBranch: func() {},
		cancelFiles:  func() {},
	}
	view.Build(uiFiles, "status-line.ui", s)
	s.FilesBox.Append(s.files.Root)
	s.Popover.ConnectShow(s.listFiles)
	s.Uncommitted.ConnectClicked(s.Popover.Popdown)
	for name, open := range map[string]func(folder string) error{
		"open-files":    launcher.Open,
		"open-editor":   launcher.Editor,
		"open-terminal": func(folder string) error { return launcher.Terminal(folder) },
	} {
		view.Action(actions, name, func() {
			s.Popover.Popdown()
			folder := s.shown.folder
			views.Do(s.Root, func() error { return open(folder) })
		})
	}
	view.Action(actions, "choose-folder", func() {
		s.Popover.Popdown()
		manage.ChooseFolder(views, services.Manage, s.Root, move)
	})
	return s
}

func (s *statusLine) show(thread store.Thread, folder string) {
	summary, details := describeUsage(thread.Usage)
	view.SetText(s.Usage, summary)
	s.Usage.SetTooltipText(details)

	at := location{thread.ID, folder, thread.State}
	if at == s.shown {
		return
	}
	if folder != s.shown.folder {
		name := manage.FolderName(folder, s.services.Workspace.Shared())
		view.SetText(s.Folder, name)
		view.SetText(s.Path, view.ShortPath(folder))
		s.showBranch(workspace.Branch{})
		view.SetName(s.FolderButton, i18n.Sprintf("Folder %s", name))
	}
	s.shown = at
	s.lookUpBranch()
}

func (s *statusLine) lookUpBranch() {
	s.cancelBranch()
	folder := s.shown.folder
	if folder != "" && folder != s.services.Workspace.Shared() {
		s.cancelBranch = view.Async(s.views, func(ctx context.Context) (workspace.Branch, error) {
			return s.services.Workspace.Branch(ctx, folder), nil
		},
			func(branch workspace.Branch, _ error) { s.showBranch(branch) })
	}
}

func (s *statusLine) showBranch(branch workspace.Branch) {
	if branch.CopyOf != "" { // whose own name only repeats that of its branch
		view.SetText(s.Folder, filepath.Base(branch.CopyOf))
	}
	chip, hint := branch.Name, ""
	if branch.Uncommitted > 0 {
		chip = strings.TrimSpace(i18n.Sprintf("%s ±%d", branch.Name, branch.Uncommitted))
		hint = i18n.Plural("%d uncommitted file", "%d uncommitted files", branch.Uncommitted)
	}
	view.SetText(s.Branch, chip)
	view.SetClass(s.Branch, "uncommitted", branch.Uncommitted > 0)
	s.Branch.SetTooltipText(hint)
	s.Uncommitted.SetVisible(branch.Uncommitted > 0 && s.shown.thread != "")
	s.Apart.SetVisible(branch.Name != "" && s.shown.thread == "")
}

func (s *statusLine) listFiles() {
	s.cancelFiles()
	s.files.Show(nil)
	s.FilesArea.SetVisible(false)
	thread := s.shown.thread
	if thread != "" {
		s.cancelFiles = view.Async(s.views, func(ctx context.Context) ([]changes.File, error) {
			return s.services.Reviews.Files(ctx, thread)
		},
			func(found []changes.File, err error) {
				view.Failed(s.Root, err)
				s.files.Show(view.Keys(found, func(file changes.File) store.Attachment {
					return store.Attachment{Name: filepath.Base(file.Path), Path: file.Path, Size: file.Size}
				}))
				s.FilesArea.SetVisible(len(found) > 0)
			})
	}
}

// describeUsage leaves out what the Agent does not report.
func describeUsage(usage store.Usage) (summary, details string) {
	var brief, long []string
	total := usage.InputTokens + usage.OutputTokens
	if total > 0 {
		brief = append(brief, i18n.Sprintf("%s tokens", i18n.Count(total)))
		long = append(
			long,
			i18n.Sprintf(
				"%s tokens read and %s written", i18n.Count(usage.InputTokens), i18n.Count(usage.OutputTokens),
			),
		)
	}
	if usage.ContextTokens > 0 && usage.ContextWindow > 0 {
		brief = append(brief, i18n.Sprintf("%d%% of context", max(1, 100*usage.ContextTokens/usage.ContextWindow)))
		long = append(
			long,
			i18n.Sprintf(
				"%s of the model’s %s tokens of context are in use",
				i18n.Count(usage.ContextTokens),
				i18n.Count(usage.ContextWindow),
			),
		)
	}
	if usage.Cost > 0 {
		brief = append(brief, i18n.Sprintf("$%.2f", max(usage.Cost, 0.01)))
	}
	return strings.Join(brief, " · "), strings.Join(long, "\n")
}
