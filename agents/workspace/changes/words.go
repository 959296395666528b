package changes

import (
	"fmt"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

func noticeOf(request Request, files int) string {
	switch {
	case request.Redo:
		return i18n.Plural("You have redone the changes to %d file.", "You have redone the changes to %d files.", files)
	case request.Hunk != 0:
		return i18n.T("You have undone one hunk of a file.")
	}
	return i18n.Plural("You have undone the changes to %d file.", "You have undone the changes to %d files.", files)
}

// noteOf words for the model what has been done to its files.
func noteOf(request Request, files []store.ChangedFile) string {
	const mostNames = 30
	if len(files) == 0 {
		return ""
	}
	var names []string
	for _, file := range files[:min(len(files), mostNames)] {
		names = append(names, fmt.Sprintf("%q", file.Path))
	}
	if len(files) > mostNames {
		names = append(names, fmt.Sprintf("and %d more", len(files)-mostNames))
	}
	deed := "undone your changes to"
	if request.Redo {
		deed = "put back your changes to"
	} else if request.Hunk != 0 {
		deed = "undone a part of your changes to"
	}
	return fmt.Sprintf(
		"The person has %s %s in %s. Read a file again before you rely on it, and leave it so unless they ask.",
		deed,
		strings.Join(names, ", "),
		files[0].Folder,
	)
}
