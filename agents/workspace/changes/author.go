package changes

import (
	"cmp"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"golang.org/x/sys/unix"

	"omacrew/store"
)

const (
	// lag is how far an Agent's report of a tool call may be from the call itself.
	lag = time.Second
	// longCall is from when the person may well turn to their own work, as during tests or before an approval.
	longCall = 15 * time.Second
)

// claim is how strongly the tool calls of a Turn point to a file.
type claim int

const (
	noClaim claim = iota
	// ranThen means that a short call was running when the file last changed, and namesIt that any such call names it.
	ranThen
	namesIt
)

// call is a tool call, with the words in it that could be the names of files.
type call struct {
	store.ToolCall
	words map[string]bool
}

// work is some tool calls.
type work []call

func isNotInName(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("._-", r)
}

func newWork(calls []store.ToolCall) work {
	w := make(work, len(calls))
	for i, c := range calls {
		w[i] = call{c, map[string]bool{}}
		text := strings.NewReplacer(`\n`, " ", `\t`, " ").Replace(c.Words) // as JSON writes them
		for word := range strings.FieldsFuncSeq(text, isNotInName) {
			w[i].words[strings.TrimRight(word, ".")] = true
		}
	}
	return w
}

// endedByCrash lets the calls that a crash has cut off end soon after they began. As stored, they last until the next start.
func endedByCrash(calls []store.ToolCall) []store.ToolCall {
	for i, c := range calls {
		if c.CutOff {
			calls[i].Ended = c.Created + store.Time(longCall.Milliseconds())
		}
	}
	return calls
}

func (w work) wrote(path string) bool {
	for _, c := range w {
		if c.File == path {
			return true
		}
	}
	return false
}

func (c call) names(file store.ChangedFile) bool {
	for _, path := range file.Paths() {
		name := filepath.Base(path)
		if c.File == filepath.Join(file.Folder, path) || c.words[name] ||
			strings.ContainsFunc(name, isNotInName) && strings.Contains(c.Words, name) {
			return true
		}
	}
	return false
}

func (c call) ranAt(moment time.Time) bool {
	return !moment.Before(c.Created.Local().Add(-lag)) && (c.Ended == 0 || !moment.After(c.Ended.Local().Add(lag)))
}

func (w work) claimOn(file store.ChangedFile, changed time.Time) (strongest claim) {
	for _, c := range w {
		// The time of a deletion is that of its folder, which anything later there changes too.
		if (c.ranAt(changed) || file.Status == store.FileDeleted) && c.names(file) {
			return namesIt
		}
		if c.ranAt(changed) &&
			cmp.Or(c.Ended, store.Time(changed.UnixMilli())).Local().Sub(c.Created.Local()) < longCall {
			strongest = ranThen
		}
	}
	return strongest
}

// judge guesses who has changed the files of one Turn.
type judge struct {
	// kin are those of other Turns of its Chain, and others those of the rest.
	own, kin, others work
}

// authorOf also reports whether another Turn has the better claim.
func (j judge) authorOf(file store.ChangedFile, changed time.Time) (_ store.Author, isAnothers bool) {
	own, kin, others := j.own.claimOn(file, changed), j.kin.claimOn(file, changed), j.others.claimOn(file, changed)
	switch {
	case others != noClaim && others >= max(own, kin):
		return store.MaybeOtherTurn, others > own
	case kin != noClaim && kin >= own:
		return store.MaybeSameChain, kin > own
	case own == namesIt:
		return store.NamedByBot, false
	case own == ranThen:
		return store.DuringCall, false
	}
	return store.MaybePerson, false
}

// changedAt is when a file last changed, by the time that no program can set. For one that is gone, it is the time of the
// nearest folder.
func changedAt(file store.ChangedFile) time.Time {
	var stat unix.Stat_t
	path := file.FullPath()
	for unix.Lstat(path, &stat) != nil && path != "/" {
		path = filepath.Dir(path)
	}
	return time.Unix(stat.Ctim.Unix())
}
