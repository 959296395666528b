package pi

import (
	"encoding/json"
	"errors"
	"io/fs"

	"omacrew/agents"
	"omacrew/computer/sandbox"
)

// maxFolderInName is the longest working folder, in bytes, whose path Pi can turn into the name of the folder
// for its Native Sessions. A name has 255 bytes, and Pi adds dashes.
const maxFolderInName = 250

// isLost reports whether a Native Session is past resuming. Pi would start an empty one in place of a missing
// file without a word, and would exit on a damaged one every time.
func isLost(box *sandbox.Box, sessionFile string) bool {
	file, err := box.Open(sessionFile)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	var header struct{ Type string }
	return json.NewDecoder(file).Decode(&header) != nil || header.Type != "session"
}

func (s *session) Stale() bool {
	saved := s.savedFile.Load()
	return s.outdated.Load() || saved != nil && isLost(s.sandbox, *saved)
}

// noteSessionFile announces the Native Session once Pi has written it, which it does not do at the start.
func (s *session) noteSessionFile() {
	file := s.sessionFile
	if saved := s.savedFile.Load(); file == "" || saved != nil && *saved == file {
		return
	}
	if _, err := s.sandbox.Stat(file); err == nil {
		s.savedFile.Store(&file)
		s.Emit(agents.SessionSaved{NativeSession: file})
	}
}
