package browser

import (
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"mime"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
)

// This file serves file:// addresses. Chromium's own loader would read with the rights of every Bot that shares it.

// maxFile is the largest that a page is given, in bytes. It goes through the pipe in one piece.
const maxFile = 64 << 20

type fetchPattern struct {
	URL string `json:"urlPattern"`
}

// interceptFiles has a page, or the browser, ask us for each file. A page is asked first, so the browser gets only the
// requests that no page accounts for.
func (b *Browser) interceptFiles(session sessionID) <-chan outcome {
	return b.pipe.send(session, "Fetch.enable", struct {
		Patterns []fetchPattern `json:"patterns"`
	}{[]fetchPattern{{"file:*"}}})
}

type header struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

type fulfilment struct {
	Request string   `json:"requestId"`
	Status  int      `json:"responseCode"`
	Headers []header `json:"responseHeaders"`
	Body    []byte   `json:"body"`
}

// serveFile answers one request of a page. It refuses that of none.
func (b *Browser) serveFile(session sessionID, page PageID, request, address string) {
	content, mediaType, err := b.readFile(page, address)
	if err == nil {
		b.pipe.send(
			session,
			"Fetch.fulfillRequest",
			fulfilment{request, http.StatusOK, []header{{"Content-Type", mediaType}}, content},
		)
		return
	}
	b.pipe.send(session, "Fetch.failRequest", struct {
		Request string `json:"requestId"`
		Reason  string `json:"errorReason"`
	}{request, "AccessDenied"})
}

func (b *Browser) readFile(page PageID, address string) (content []byte, mediaType string, err error) {
	parsed, err := url.Parse(address)
	if err != nil || page == "" {
		return nil, "", errors.Join(err, fs.ErrPermission)
	}
	file, info, err := openPlain(func(path string) (*os.File, error) { return b.openFile(page, path) }, parsed.Path)
	if err != nil {
		return nil, "", err
	}
	defer file.Close()
	if info.IsDir() {
		content, err = listing(file, parsed.Path)
		return content, "text/html; charset=utf-8", err
	}
	if info.Size() > maxFile {
		return nil, "", errors.New("the file is too large")
	}
	content, err = io.ReadAll(io.LimitReader(file, maxFile))
	mediaType = mime.TypeByExtension(path.Ext(parsed.Path))
	if mediaType == "" {
		mediaType = http.DetectContentType(content)
	}
	mediaType, _, _ = strings.Cut(mediaType, ";") // the page knows its encoding better
	return content, mediaType, err
}

// openPlain opens a folder, or a plain file that a page can be given. Its errors are for the model.
func openPlain(open func(string) (*os.File, error), path string) (*os.File, fs.FileInfo, error) {
	file, err := open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, fmt.Errorf("there is no file %q that you can read", path)
	}
	if err != nil {
		return nil, nil, err
	}
	info, err := file.Stat()
	if err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		err = fmt.Errorf("%q is not a plain file", path)
	}
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	return file, info, nil
}

// checkFileAddress says why a file:// address would not load, which Chromium's error could not.
func checkFileAddress(open func(string) (*os.File, error), address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Scheme != "file" {
		return nil //nolint:nilerr // Chromium judges any other address
	}
	file, info, err := openPlain(open, parsed.Path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info.Size() > maxFile {
		return fmt.Errorf("%q has more than %d MiB; serve it over HTTP", parsed.Path, maxFile>>20)
	}
	return nil
}

func listing(folder *os.File, folderPath string) ([]byte, error) {
	names, err := folder.Readdirnames(0)
	slices.Sort(names)
	page := fmt.Appendf(nil, "<!doctype html><title>%[1]s</title><h1>%[1]s</h1><ul>", html.EscapeString(folderPath))
	for _, name := range names {
		link := url.URL{Scheme: "file", Path: path.Join(folderPath, name)}
		page = fmt.Appendf(page, `<li><a href="%s">%s</a>`, html.EscapeString(link.String()), html.EscapeString(name))
	}
	return page, err
}
