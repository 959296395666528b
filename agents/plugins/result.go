package plugins

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/store/picture"
)

// Limits of one result.
const (
	maxPictures = 10
	maxFiles    = 100
	// maxText is the longest text that is passed on. A longer one becomes a file, of which the model sees textPreview.
	maxText     = 1 << 20
	textPreview = 4000
	// maxTextFile is the largest file whose text the model also sees.
	maxTextFile = 100 << 10
)

// forModel rewrites a result so that no provider refuses it, since what is in a Thread's history goes out again with
// every later request. It answers with content alone: beside structuredContent, several Agents drop a picture.
func (s *Service) forModel(bot string, result *mcp.CallToolResult, hide func(string) string) *mcp.CallToolResult {
	b := &resultBuilder{folder: &s.files, bot: bot, hide: hide, content: []mcp.Content{}}
	hasText := false
	for _, content := range result.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			b.addText(part.Text)
			hasText = hasText || part.Text != ""
		case *mcp.ImageContent:
			b.addBlob(blob{data: part.Data, declaredType: part.MIMEType})
		case *mcp.AudioContent:
			b.addBlob(blob{data: part.Data, declaredType: part.MIMEType})
		case *mcp.EmbeddedResource:
			b.addResource(part.Resource)
		case *mcp.ResourceLink:
			b.addText(fmt.Sprintf("Resource %q at %s\n%s", cmp.Or(part.Title, part.Name), part.URI, part.Description))
		}
	}
	if result.StructuredContent != nil && !hasText {
		encoded, _ := json.Marshal(result.StructuredContent) // it has just been decoded
		b.addText(string(encoded))
	}
	if b.files > maxFiles {
		b.say(fmt.Sprintf("%d more files were left out.", b.files-maxFiles))
	}
	if b.files > 0 {
		s.files.prune()
	}
	return &mcp.CallToolResult{IsError: result.IsError, Content: b.content}
}

// resultBuilder collects text and pictures, and saves the rest as files.
type resultBuilder struct {
	folder *fileFolder
	bot    string
	// hide masks credentials.
	hide            func(string) string
	content         []mcp.Content
	pictures, files int
}

func (b *resultBuilder) say(text string) {
	if strings.TrimSpace(text) != "" { // Anthropic refuses an empty block
		b.content = append(b.content, &mcp.TextContent{Text: text})
	}
}

func (b *resultBuilder) addText(text string) {
	text = b.hide(text)
	if len(text) <= maxText {
		b.say(text)
		return
	}
	b.files++
	where := b.save("result.txt", []byte(text))
	b.say(fmt.Sprintf("A text of %d bytes, %s. It begins:\n%s", len(text), where, clip(text, textPreview)))
}

func (b *resultBuilder) addResource(resource *mcp.ResourceContents) {
	switch {
	case resource == nil:
	case len(resource.Blob) > 0:
		b.addBlob(blob{data: resource.Blob, uri: b.hide(resource.URI), declaredType: resource.MIMEType})
	default:
		b.addText(fmt.Sprintf("Resource %s:\n%s", resource.URI, resource.Text))
	}
}

// addBlob treats bytes as an attachment: they are saved and named by their path, and shown if they are a picture.
func (b *resultBuilder) addBlob(file blob) {
	b.files++
	if b.files > maxFiles {
		return
	}
	file.data = []byte(b.hide(string(file.data)))
	shown, err := picture.ForModel(file.data)
	if err == nil {
		b.addPicture(shown, b.save(fileName(file, true), file.data))
		return
	}
	about := fmt.Sprintf("A file of %d bytes (%s), %s.", len(file.data), file.mediaType(),
		b.save(fileName(file, false), file.data))
	switch {
	case len(file.data) <= maxTextFile && utf8.Valid(file.data) && !bytes.Contains(file.data, []byte{0}):
		about += "\n" + string(file.data)
	case strings.HasPrefix(file.mediaType(), "image/") || strings.HasPrefix(file.declaredType, "image/"):
		about += " It cannot be shown as a picture."
	}
	b.say(about)
}

func (b *resultBuilder) addPicture(shown picture.Encoded, where string) {
	about := fmt.Sprintf("A picture of %d×%d, %s.", shown.Original.X, shown.Original.Y, where)
	b.pictures++
	if b.pictures > maxPictures {
		b.say(about + " It is not shown, as there are too many.")
		return
	}
	if shown.Size != shown.Original {
		about += fmt.Sprintf(" It is shown at %d×%d.", shown.Size.X, shown.Size.Y)
	}
	b.say(about)
	b.content = append(b.content, &mcp.ImageContent{Data: shown.Data, MIMEType: shown.MediaType})
}

// save tells the model where the file is, or why it is nowhere.
func (b *resultBuilder) save(name string, data []byte) (where string) {
	path, err := b.folder.save(b.bot, name, data)
	if err != nil {
		return fmt.Sprintf("which could not be saved (%v)", err)
	}
	return "saved at " + path
}
