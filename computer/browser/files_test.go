package browser

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"omacrew/build-aux/testbed"
)

// pdfWith has a page for each text. Readers rebuild the table of offsets, which it lacks.
func pdfWith(texts ...string) []byte {
	var kids, pages string
	for i, text := range texts {
		drawing := fmt.Sprintf("BT /F 12 Tf 50 700 Td (%s) Tj ET", text)
		kids += fmt.Sprintf("%d 0 R ", 4+2*i)
		pages += fmt.Sprintf("%d 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents %d 0 R "+
			"/Resources <</Font <</F 3 0 R>>>>>> endobj\n%[2]d 0 obj <</Length %d>> stream\n%s\nendstream endobj\n",
			4+2*i, 5+2*i, len(drawing), drawing)
	}
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj\n"+
		"2 0 obj <</Type /Pages /Kids [%s] /Count %d>> endobj\n"+
		"3 0 obj <</Type /Font /Subtype /Type1 /BaseFont /Helvetica>> endobj\n%strailer <</Root 1 0 R>>\n%%%%EOF\n",
		kids, len(texts), pages)
}

func TestAPDFGivesItsTextByPageAndItsFile(t *testing.T) {
	testbed.Slow(t)
	testbed.Require(t, "pdftotext")
	content := pdfWith("Invoice 17", "Total: 42 EUR")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", pdfType)
		_, _ = w.Write(content)
	}))
	t.Cleanup(server.Close)
	o, _ := open(t, `<a href="`+server.URL+`/invoice.pdf">Invoice</a><iframe src="`+server.URL+`/inner.pdf"></iframe>`)
	expect(t, o.seen, `pdf (navigate to "`+server.URL+`/inner.pdf"`)
	answer := o.do(named("click", "Invoice"))
	expect(t, answer, "pages=2", `heading "Page 2"`+"\n"+`"Total: 42 EUR"`)
	path := regexp.MustCompile(`pdf "(.*)"`).FindStringSubmatch(answer)[1]
	if saved, err := os.ReadFile(
		path,
	); err != nil || !bytes.Equal(saved, content) ||
		filepath.Dir(path) != o.browser.dir {
		t.Errorf("%s has %d bytes (%v)", path, len(saved), err)
	}
	expect(t, o.do(Action{Action: "find", Text: "total"}), `under "Page 2"`)
	expect(t, o.do(Action{Action: "reload"}), path)
	expect(t, o.do(Action{Action: "navigate", URL: path}, Action{Action: "read"}), "> Page 1\n> Invoice 17\n> Page 2")
}

func TestOneClickSavesThreeFiles(t *testing.T) {
	testbed.Slow(t)
	o, _ := open(t, `<button onclick="for (const name of ['x', 'y', 'x']) {
		Object.assign(document.createElement('a'), {href: window.URL.createObjectURL(new Blob([name])), download: name + '.txt'}).click()
	}">Save all</button>`)
	answer := o.do(named("click", "Save all"))
	for _, name := range []string{"x.txt", "y.txt", "x (1).txt"} {
		path := filepath.Join(o.browser.dir, name)
		expect(t, answer, "Downloaded: "+quote(path))
		if content, err := os.ReadFile(path); err != nil || string(content) != name[:1] {
			t.Errorf("%s has %q (%v)", name, content, err)
		}
	}
	expectNo(t, o.do(Action{Action: "tabs"}), "ownload")
}
