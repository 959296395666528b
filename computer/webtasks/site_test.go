// Package webtasks_test has everyday tasks on real web widgets. The tests do them with the browser tool, and the
// benchmark with Playwright's MCP server too. What a page sends to its site is the verdict.
package webtasks_test

import (
	"bytes"
	"fmt"
	"html"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yuin/goldmark"

	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func modules(t testing.TB) string { return testbed.Pinned(t, "widgets/node_modules") }

// site serves each script of testdata as a page, and a long manual.
type site struct {
	url   string
	saved chan string
}

func newSite(t testing.TB) *site {
	s, bundles, manual := &site{saved: make(chan string, 10)}, bundle(t), renderManual(t)
	files := http.FileServer(http.Dir(bundles))
	mux := http.NewServeMux()
	mux.HandleFunc("POST /report", func(w http.ResponseWriter, r *http.Request) {
		state, _ := io.ReadAll(r.Body) // a part of it fails the task
		s.saved <- string(state)
		fmt.Fprint(w, "Saved")
	})
	mux.HandleFunc("GET /slow", func(http.ResponseWriter, *http.Request) { time.Sleep(200 * time.Millisecond) })
	mux.HandleFunc("GET /pages/manual", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, head, manual) })
	mux.HandleFunc("GET /pages/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		fmt.Fprint(w, head)
		if _, err := os.Stat(filepath.Join(bundles, name+".css")); err == nil {
			fmt.Fprintf(w, `<link rel=stylesheet href="/%s.css">`, name)
		}
		fmt.Fprintf(w, `<body><script src="/%s.js"></script>`, name)
	})
	mux.Handle("GET /", files)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

const head = `<!doctype html><meta charset=utf-8><link rel=icon href="data:,">`

// bundle returns a folder with each script and all that it imports.
func bundle(t testing.TB) string {
	dir := testbed.Dir(t)
	scripts, err := filepath.Glob("testdata/*.js")
	must(t, err)
	esbuild := exec.Command(testbed.Pinned(t, "widgets/node_modules/@esbuild/*/bin/esbuild"),
		append(scripts, "--bundle", "--minify", "--loader:.ttf=dataurl", "--outdir="+dir)...)
	esbuild.Env = []string{"NODE_PATH=" + modules(t)}
	if printed, err := esbuild.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
	return dir
}

var (
	documented = regexp.MustCompile(
		`(?s)/\*\*\n(.*?)\*/\n\s*(?:export |declare |function |class |readonly )*(\w+)([^\n]*)`,
	)
	margin = regexp.MustCompile(`(?m)^[ \t]*\* ?|^[ \t]+$`)
)

// renderManual makes one page of Node's manual, which its type declarations have as comments.
func renderManual(t testing.TB) string {
	paths, err := filepath.Glob(filepath.Join(modules(t), "@types/node/*.d.ts"))
	must(t, err)
	var contents, body bytes.Buffer
	for _, path := range paths {
		source, err := os.ReadFile(path)
		must(t, err)
		module := strings.TrimSuffix(filepath.Base(path), ".d.ts")
		fmt.Fprintf(&body, "<h2>%s</h2>", module)
		for _, entry := range documented.FindAllSubmatch(source, -1) {
			name := module + "." + string(entry[2])
			fmt.Fprintf(&contents, `<li><a href="#%s">%[1]s</a>`, name)
			fmt.Fprintf(&body, `<section><h3 id="%s">%[1]s</h3>`, name)
			must(t, goldmark.Convert(margin.ReplaceAll(entry[1], nil), &body))
			fmt.Fprintf(&body, "<pre>%s%s</pre></section>", entry[2], html.EscapeString(string(entry[3])))
		}
	}
	page := "<title>Node.js</title><h1>Node.js</h1><nav><ul>" + contents.String() + "</ul></nav><main>" + body.String()
	if len(page) < 2<<20 {
		t.Fatalf("the manual has only %d bytes", len(page))
	}
	return page
}
