package browser

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"omacrew/computer/outline"
	"omacrew/computer/process"
	"omacrew/computer/sandbox"
)

//go:embed scripts/own_file.js
var ownFileScript string

const pdfType = "application/pdf"

// pdf is what a tab has in Chromium's viewer, whose own document holds only a toolbar.
type pdf struct {
	// file is where it is saved, and problem why that or its text is missing.
	file    string
	pages   []string
	problem error
}

// readPDF saves the one that a document shows, unless it is a file already, and gets its text.
func (w *viewer) readPDF(ctx context.Context, doc *document, address string) *pdf {
	p := &pdf{}
	var file *os.File
	parsed, err := url.Parse(address)
	switch {
	case err != nil:
	case parsed.Scheme == "file":
		file, _, err = openPlain(w.owner.Open, parsed.Path)
	default:
		file, err = w.savePDF(ctx, doc, path.Base(parsed.Path))
	}
	if err == nil {
		defer file.Close()
		p.file = file.Name()
		p.pages, err = textOfPDF(ctx, file)
	}
	if parsed != nil && parsed.Scheme == "file" {
		p.file = parsed.Path
	}
	p.problem = err
	return p
}

func (w *viewer) savePDF(ctx context.Context, doc *document, name string) (*os.File, error) {
	var content []byte
	script := evaluation{Expression: fmt.Sprintf("(%s)(%d)", ownFileScript, maxFile)}
	if err := doc.tab.ask(ctx, scriptLimit, doc.session, doc.frame, script, &content); err != nil {
		return nil, err
	}
	if !bytes.Contains(content[:min(len(content), 1024)], []byte("%PDF-")) {
		return nil, errors.New("the site does not give it a second time")
	}
	// The name follows from the content, so that a second visit saves nothing and no other file is replaced.
	stem := strings.Trim(strings.TrimSuffix(clip(name, 60), ".pdf"), "./")
	saved := filepath.Join(w.browser.dir, fmt.Sprintf("%s-%.4x.pdf", cmp.Or(stem, "document"), sha256.Sum256(content)))
	file, err := os.OpenFile(saved, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		file, _, err = openPlain(w.owner.Open, saved)
		return file, err
	}
	if err != nil {
		return nil, err
	}
	if _, err := file.WriteAt(content, 0); err != nil {
		file.Close()
		return nil, errors.Join(err, os.Remove(saved))
	}
	return file, nil
}

// textOfPDF runs Poppler in an empty sandbox, since the file is a stranger's.
func textOfPDF(ctx context.Context, file *os.File) (pages []string, err error) {
	spec := process.Spec{Args: []string{"pdftotext", "-layout", "-", "-"}, Env: []string{"PATH=/usr/bin"}, Stdin: file}
	if sandbox.Check() == nil {
		spec = sandbox.New(sandbox.Limits{}).Enclose(spec)
	}
	printed, err := process.Run(ctx, spec)
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("its text takes pdftotext, of the package poppler, which only the person can install")
	}
	if err != nil {
		return nil, fmt.Errorf("its text cannot be had: %s", quote(err.Error()))
	}
	return strings.Split(strings.TrimSuffix(string(printed), "\f"), "\f"), nil
}

var columnGap = regexp.MustCompile(` {2,}`)

// linesOfPage are those of a page, with a tab between columns.
func linesOfPage(page string) (lines []string) {
	for line := range strings.Lines(page) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, columnGap.ReplaceAllString(line, "\t"))
		}
	}
	return lines
}

func (p *pdf) text() string {
	var lines []string
	for i, page := range p.pages {
		lines = append(append(lines, fmt.Sprintf("Page %d", i+1)), linesOfPage(page)...)
	}
	return strings.Join(lines, "\n")
}

// nodes count as further from the view the later they come.
func (p *pdf) nodes() []outline.Node {
	about := outline.Node{Role: "pdf", Name: p.file, States: []string{fmt.Sprintf("pages=%d", len(p.pages))}}
	if p.problem != nil {
		about.States = []string{fmt.Sprintf("(%v)", p.problem)}
	}
	nodes := []outline.Node{about}
	for i, page := range p.pages {
		heading := outline.Node{Role: "heading", Name: fmt.Sprintf("Page %d", i+1), Distance: len(nodes)}
		lines := linesOfPage(page)
		if len(lines) == 0 {
			heading.States = []string{"(it has no text; use screenshot)"}
		}
		nodes = append(nodes, heading)
		for _, line := range lines {
			nodes = append(
				nodes,
				outline.Node{Role: outline.Text, Name: strings.ReplaceAll(line, "\t", " | "), Distance: len(nodes)},
			)
		}
	}
	return nodes
}
