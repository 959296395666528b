package plugins_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/disintegration/imaging"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func (r *rig) drawn(width, height int, format imaging.Format) string {
	var encoded bytes.Buffer
	r.check(imaging.Encode(&encoded, image.NewGray(image.Rect(0, 0, width, height)), format))
	return encoded.String()
}

// seen is a result as a model gets it.
type seen struct {
	text string
	// pictures are such as "png 40×30".
	pictures []string
	// file is the last that the text names.
	file string
}

var savedAt = regexp.MustCompile(`saved at (\S+)\.`)

// see fails the test on anything but text and pictures that are what they claim.
func (r *rig) see(result *mcp.CallToolResult) (s seen) {
	r.t.Helper()
	for _, content := range result.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			s.text += part.Text + "\n"
		case *mcp.ImageContent:
			decoded, format, err := image.Decode(bytes.NewReader(part.Data))
			if err != nil || part.MIMEType != "image/"+format {
				r.t.Fatalf("a picture said to be %s is %q: %v", part.MIMEType, format, err)
			}
			s.pictures = append(s.pictures,
				fmt.Sprintf("%s %d×%d", format, decoded.Bounds().Dx(), decoded.Bounds().Dy()))
		default:
			r.t.Fatalf("the model gets a %T", content)
		}
	}
	for _, found := range savedAt.FindAllStringSubmatch(s.text, -1) {
		s.file = found[1]
	}
	return s
}

// echoing adds a server whose tool mirror_act returns its arguments as the whole result.
func (r *rig) echoing(more string) *agent {
	entry := r.start(&fake{call: func(arguments string) string { return arguments }})
	r.add("mirror", strings.TrimSuffix(entry, "}")+more+"}")
	return r.startAgent()
}

const (
	asImage    = `{"type": "image", "mimeType": %q, "data": %q}`
	asAudio    = `{"type": "audio", "mimeType": %q, "data": %q}`
	asResource = `{"type": "resource", "resource": {"uri": "file:///a/Q3 plan.png", "mimeType": %q, "blob": %q}}`
	asNameless = `{"type": "resource", "resource": {"uri": "doc://7", "mimeType": %q, "blob": %q}}`
)

func part(form, mediaType, data string) string {
	return fmt.Sprintf(form, mediaType, base64.StdEncoding.EncodeToString([]byte(data)))
}

func TestOnlyAPictureThatDecodesReachesTheModelAsOne(t *testing.T) {
	r := newRig(t)
	a := r.echoing("")
	const svg = `<svg xmlns="http://www.w3.org/2000/svg"/>`
	png := r.drawn(40, 30, imaging.PNG)
	for _, c := range []struct{ form, declared, data, picture, ending, text string }{
		{asImage, "image/png", png, "png 40×30", ".png", "40×30"},
		{asImage, "image/png", r.drawn(40, 30, imaging.JPEG), "jpeg 40×30", ".jpeg", ""},
		{asImage, "", r.drawn(40, 30, imaging.BMP), "png 40×30", ".bmp", ""},
		{asImage, "image/png", r.drawn(1920, 1080, imaging.PNG), "png 1460×821", ".png", "shown at 1460×821"},
		{asResource, "application/octet-stream", png, "png 40×30", "-Q3_plan.png", ""},
		{asImage, "image/svg+xml", svg, "", ".svg", svg},
		{asImage, "image/png", svg, "", ".txt", svg},
		{asImage, "image/png", png[:len(png)-20], "", ".bin", "cannot be shown"},
		{asImage, "image/png", "", "", ".txt", "0 bytes"},
		{asResource, "image/png", png[:len(png)-20], "", "-Q3_plan.bin", "cannot be shown"},
		{asNameless, "image/png", "%PDF-1.7\x00", "", ".pdf", "application/pdf"},
		{asAudio, "audio/x-own", "\x00\x01", "", ".bin", "audio/x-own"},
	} {
		got := r.see(a.result("mirror_act", `{"content": [`+part(c.form, c.declared, c.data)+`]}`))
		saved, err := os.ReadFile(got.file)
		if strings.Join(got.pictures, "") != c.picture || !strings.HasSuffix(got.file, c.ending) ||
			err != nil || string(saved) != c.data || !strings.Contains(got.text, c.text) {
			t.Errorf("%.20q as %s gives %+v (%v), want %q in a file %s",
				c.data, c.declared, got, err, c.picture, c.ending)
		}
	}
}

func TestAResultHasItsLimits(t *testing.T) {
	r := newRig(t)
	a := r.echoing(`, "headers": {"X-Key": "planted-key"}`)
	many := slices.Repeat([]string{part(asImage, "image/png", r.drawn(4, 3, imaging.PNG))}, 103)
	got := r.see(a.result("mirror_act", `{"content": [`+strings.Join(many, ",")+`]}`))
	r.expect(got.text, "It is not shown", "3 more files were left out")
	if len(got.pictures) != 10 {
		t.Errorf("%d pictures are shown", len(got.pictures))
	}

	long := strings.Repeat("word ", 220_000)
	got = r.see(a.result("mirror_act", `{"content": [{"type": "text", "text": "planted-key `+long+`"}]}`))
	if len(got.text) > 5000 || string(must(os.ReadFile(got.file))) != "•••• "+long {
		t.Errorf("the model gets %d bytes, and %s is not the whole text", len(got.text), got.file)
	}

	got = r.see(a.result("mirror_act", `{"content": [`+part(asNameless, "text/csv", "a,planted-key")+`]}`))
	r.expect(got.text+string(must(os.ReadFile(got.file))), "a,••••", "!planted")
}

func TestSavedFilesGoWhenTheyAreOldOrInTheWay(t *testing.T) {
	r := newRig(t)
	a := r.echoing("")
	save := func(data string, age time.Duration, size int64) string {
		file := r.see(a.result("mirror_act", `{"content": [`+part(asNameless, "", data)+`]}`)).file
		r.check(os.Truncate(file, size))
		r.check(os.Chtimes(file, time.Time{}, time.Now().Add(-age)))
		return file
	}
	save("old", 8*24*time.Hour, 1)
	save("large", 2*time.Hour, 300<<20)
	want := []string{save("larger", time.Hour, 400<<20), save("new", 0, 1)}
	slices.Sort(want)
	if left := must(filepath.Glob(filepath.Join(r.home, "files", r.ada, "*"))); !slices.Equal(left, want) {
		t.Errorf("the files are %q, want %q", left, want)
	}
}
