package markdown

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

func TestMain(m *testing.M) {
	computertest.FixSeed()
	testbed.Main(m)
}

// visibleText returns what a label would show, or why it would refuse the markup.
func visibleText(markup string) (string, error) {
	var text strings.Builder
	var open []string
	for decoder := xml.NewDecoder(strings.NewReader("<markup>" + markup + "</markup>")); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return text.String(), nil
		} else if err != nil {
			return "", err
		}
		switch token := token.(type) {
		case xml.CharData:
			text.Write(token)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			name := token.Name.Local
			if slices.Contains(open, name) || !slices.Contains([]string{"markup", "a", "b", "i", "s", "span"}, name) {
				return "", fmt.Errorf("<%s> within %v", name, open)
			}
			open = append(open, name)
			if name == "a" {
				if tooltip, err := visibleText(
					token.Attr[1].Value,
				); err != nil ||
					!strings.HasPrefix(tooltip, token.Attr[0].Value) {
					return "", fmt.Errorf("the title of %v does not begin with its destination", token.Attr)
				}
			}
		default:
			return "", fmt.Errorf("unexpected %T", token)
		}
	}
}

func checkBlocks(blocks []Block) error {
	for _, block := range blocks {
		for _, markup := range append(slices.Concat(block.Rows...), block.Markup) {
			if _, err := visibleText(markup); err != nil {
				return fmt.Errorf("%w in %q", err, markup)
			}
		}
		shown, _ := visibleText(block.Markup)
		if block.Kind == Code && shown != printable(strings.TrimSuffix(block.Source, "\n")) {
			return fmt.Errorf("code %q shows as %q", block.Source, shown)
		}
		if slices.ContainsFunc(block.Rows, func(row []string) bool { return len(row) != len(block.Align) }) {
			return fmt.Errorf("rows %q do not all have %d cells", block.Rows, len(block.Align))
		}
	}
	return nil
}

func link(href, label string) string {
	return `<a href="` + href + `" title="` + href + `">` + label + "</a>"
}

func code(text string) string { return codeSpanTag + text + "</span>" }

func TestWhatOnlyLooksLikeMarkdownStaysAsTyped(t *testing.T) {
	for _, text := range []string{
		"2~4 hours, or 8~9", "(~$2) or (~$3)", "~a~", "a ~~~b~~~",
		"[WARN]: slow", "[WARN] again\n[WARN]: slow", "True[^1].\n[^1]: Mostly", "List<a::b> and Vec<std::string>",
		"handlers[i](event)", "handlers[i](event.data)", "ops[k](a/b)", "one<br>two",
		"$a^*$ and $b^*$", `$\{x_1\}_a$ or $$a*b*c$$`, `\(a_*\) and \[b^* = c^*\]`,
		"and/or 3/4 Node.js Vue.js/Next.js at 10:30, example.com/a.html /help TCP/IP e.g.",
	} {
		if got := Parse(text, Style{}); len(got) != 1 || got[0].Markup != escape(text) {
			t.Errorf("%q gave %+v", text, got)
		}
	}
	for _, text := range []string{"console.log", "os.Getenv", "/api/users", "./...", "go test a.go", "net/http", ".go"} {
		if got := Parse("`"+text+"`", Style{})[0].Markup; got != code(text) {
			t.Errorf("%q gave %s", text, got)
		}
	}
}

func TestPlaceOf(t *testing.T) {
	for destination, want := range map[string]Place{
		"shop/limiter.py": {"shop/limiter.py", 0}, "/abs/app.py:7": {"/abs/app.py", 7}, "app.py:7:2": {"app.py", 7},
		"a.go#L12-L20": {"a.go", 12}, "file:///a%20b.md#intro": {"/a b.md", 0}, "Makefile:3": {"Makefile", 3},
		"https://a/b.py:7": {}, "//a/b.png": {}, "file://host/a": {}, "tel:555": {}, "steam://run/1": {}, "#top": {},
		"data:image/png;base64,AA": {},
	} {
		if got, isPlace := PlaceOf(destination); got != want || isPlace != (want != Place{}) {
			t.Errorf("%q is %+v, %t", destination, got, isPlace)
		}
	}
}

func TestInlineMarkup(t *testing.T) {
	for text, want := range map[string]string{
		"**a *b* ~~c~~** __d **e**__":      "<b>a <i>b</i> <s>c</s></b> <b>d e</b>",
		"one\ntwo  \r\nthree\\\rfour":      "one\ntwo\nthree\nfour",
		"`a<b &amp;\nc`":                   codeSpanTag + "a&lt;b &amp;amp; c</span>",
		"R&D <b>x</b>":                     "R&amp;D &lt;b&gt;x&lt;/b&gt;",
		"<div>\n*a*\n</div>":               "&lt;div&gt;\n<i>a</i>\n&lt;/div&gt;",
		`&copy; &#65; \&lt; \* &bogus;`:    "© A &amp;lt; * &amp;bogus;",
		"\ufeffa\x00\x1b\xff&#1;&#xD800;b": "a\ufffd\ufffd\ufffd\ufffd\ufffdb",
		`[a](http://x/?a&b "on hover")`:    `<a href="http://x/?a&amp;b" title="http://x/?a&amp;amp;b on hover">a</a>`,
		"![a cat](cat.png) ![](dog.png)":   link("cat.png", "a cat") + " " + link("dog.png", "dog.png"),
		"[![alt](a.png)](/c)":              `<a href="/c" title="/c · a.png">alt</a>`,
		"[nowhere]()":                      "nowhere",
		"www.example.org or me@example.org": link("http://www.example.org", "www.example.org") + " or " +
			link("mailto:me@example.org", "me@example.org"),
		"[a][B]\n\n[b]: /1\n[b]: /2": link("/1", "a") + paragraphGap + "[b]: /1\n[b]: /2",

		"**重要：**先保存":                       "<b>重要：</b>先保存",
		"これは**「大事」**です":                    "これは<b>「大事」</b>です",
		"**중요(1)**입니다 ~~旧。~~新":             "<b>중요(1)</b>입니다 <s>旧。</s>新",
		"**$5** or **$10**, `$A` and *$B*": "<b>$5</b> or <b>$10</b>, " + code("$A") + " and <i>$B</i>",
		`\[not a link\]`:                   "[not a link]",
		"See http://localhost:3000.":       "See " + link("http://localhost:3000", "http://localhost:3000") + ".",
		"(http://127.0.0.1:8080/a)":        "(" + link("http://127.0.0.1:8080/a", "http://127.0.0.1:8080/a") + ")",
		"`http://[::1]:80`":                link("http://[::1]:80", code("http://[::1]:80")),
		"[limiter.py](shop/limiter.py)":    link("shop/limiter.py", "limiter.py"),
		"At /abs/app.py:7.":                "At " + link("/abs/app.py:7", "/abs/app.py:7") + ".",
		"见src/_a_b.go:3:9和":                "见" + link("src/_a_b.go:3:9", "src/_a_b.go:3:9") + "和",
		"`main.go` `docs/`":                link("main.go", code("main.go")) + " " + link("docs/", code("docs/")),
		"[`a/b.go`](http://x)":             link("http://x", code("a/b.go")),
	} {
		if got := Parse(text, Style{}); len(got) != 1 || got[0].Markup != want {
			t.Errorf("%q gave %+v, want %q", text, got, want)
		}
	}
}

func TestCodeColoursSuitTheStyle(t *testing.T) {
	for style, want := range map[Style]string{
		{}:           `<span foreground="#813d9c">if</span> a &lt; b`,
		{Dark: true}: `<span foreground="#dc8add">if</span> a &lt; b`,
	} {
		if got := Parse("```go\nif a < b\n```", style)[0].Markup; got != want {
			t.Errorf("%+v: got %s, want %s", style, got, want)
		}
	}
}

func TestOpensWithoutAsking(t *testing.T) {
	for uri, want := range map[string]bool{
		"http://a": true, "HTTPS://a": true, "MailTo:a@b": true,
		"file:///etc/passwd": false, "javascript:http://a": false, "httpx://a": false, "httpſ://a": false,
		"view-source:http://a": false, "http": false, "//a": false, "": false,
	} {
		if OpensWithoutAsking(uri) != want {
			t.Errorf("%q: want %t", uri, want)
		}
	}
}
