package skills

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"omacrew/agents/grant"
	"omacrew/resources/i18n"
	"omacrew/resources/plain"
)

// Preview is a Skill that has been fetched and has passed every check. It holds the files in memory, so that what is
// installed is what was shown.
type Preview struct {
	Details

	header header
	source source
	within string
	digest string
	files  []file
}

func newPreview(files []file, within, folderName string) (*Preview, error) {
	slices.SortFunc(files, func(a, b file) int { return cmp.Compare(a.path, b.path) })
	p, digest := &Preview{within: within, files: files}, sha256.New()
	for _, f := range files {
		fmt.Fprintf(digest, "%q %t %d\n", f.path, f.executable, len(f.data))
		digest.Write(f.data)
		p.Files = append(p.Files, File{f.path, int64(len(f.data)), f.executable})
		if f.path == mainFile {
			var err error
			p.header, err = readHeader(f.data, folderName)
			if err != nil {
				return nil, err
			}
			p.Text = plain.Normalize(decode(f.data))
		}
	}
	p.Entry, p.digest = p.header.entry(), fmt.Sprintf("%x", digest.Sum(nil))
	return p, nil
}

// Inspect fetches a Skill and installs nothing. From is a skills.sh id, owner/repo, a git URL or an absolute path.
// Choice is the name or folder of one Skill among several; if one is needed, the error is a [*SeveralError].
func (l *Library) Inspect(ctx context.Context, from, choice string) (*Preview, error) {
	s, err := l.parseSource(from, choice)
	if err != nil {
		return nil, err
	}
	return l.fetch(ctx, s)
}

func (l *Library) fetch(ctx context.Context, s source) (p *Preview, err error) {
	ctx, done, err := l.begin(ctx)
	if err != nil {
		return nil, err
	}
	defer done()
	ctx, cancel := context.WithTimeout(ctx, maxFetch)
	defer cancel()
	switch s.Kind {
	case fromRegistry:
		p, err = l.fetchListed(ctx, s)
	case fromGit:
		p, err = l.fetchGit(ctx, s)
	default:
		p, err = fetchFolder(ctx, s)
	}
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return nil, i18n.Errorf("Fetching %s took more than %d minutes.", s, int(maxFetch.Minutes()))
	}
	if err != nil {
		return nil, err
	}
	if s.Choice == "" && p.within != "." { // the source may gain other Skills
		s.Choice = p.Name
	}
	p.source, p.Source = s, s.String()
	return p, nil
}

// Install installs and enables what was inspected. It replaces a Skill of that name only if it is from the same source.
func (l *Library) Install(actor grant.Actor, p *Preview) (Entry, error) {
	if err := actor.MayGrant(); err != nil {
		return Entry{}, err
	}
	return l.put(p, func(old *record) error {
		sameFolder := p.source.Kind == fromRegistry || old.Within == p.within
		if old.Revision != "" && (old.Source.String() != p.Source || !sameFolder) {
			return i18n.Errorf(
				"A Skill named “%s” is already installed from another source, %s. Remove it first.",
				old.Name,
				old.origin(),
			)
		}
		old.Enabled = true
		return nil
	})
}

func (r record) origin() string {
	if r.Within == "." {
		return r.Source.String()
	}
	return r.Source.String() + " (" + r.Within + ")"
}

// put makes a Preview the installed revision if admit agrees, which sees the record of that name or an empty one.
func (l *Library) put(p *Preview, admit func(*record) error) (Entry, error) {
	_, done, err := l.begin(context.Background())
	if err != nil {
		return Entry{}, err
	}
	defer done()
	var r record
	var staged string
	err = l.change(func(records []record) (_ []record, err error) {
		if i, err := find(records, p.Name); err == nil {
			r = records[i]
			records = slices.Delete(records, i, i+1)
		} else {
			r.ID = newID()
		}
		if err := admit(&r); err != nil {
			return nil, err
		}
		now := time.Now().Round(0)
		if r.Digest != p.digest || !l.intact(r, p.Files) {
			staged, err = l.stage(p.Name, p.files)
			if err != nil {
				return nil, i18n.Errorf("The Skill could not be saved: %w", err)
			}
			r.Revision, r.Digest, r.Updated = staged, p.digest, now
		}
		r.header, r.Source, r.Within, r.Due, r.Failure = p.header, p.source, p.within, now.Add(updateEvery), ""
		return append(records, r), nil
	})
	if err != nil {
		if staged != "" {
			discard(filepath.Join(l.revisions(), staged))
		}
		return Entry{}, err
	}
	return l.entry(r), nil
}
