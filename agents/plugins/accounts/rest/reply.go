package rest

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The most of a reply that a model is shown. No more than maxPicture is read.
const (
	maxText    = 100 << 10
	maxPicture = 3 << 20
	maxBinary  = 24 << 10
)

func (c Caller) present(response *http.Response) (*mcp.CallToolResult, error) {
	body, err := io.ReadAll(io.LimitReader(response.Body, maxPicture+1))
	if err != nil {
		return nil, fmt.Errorf("the reply (%s) broke off: %w", response.Status, err)
	}
	head := &mcp.TextContent{Text: fmt.Sprint("HTTP ", response.StatusCode)}
	if wait := response.Header.Get("Retry-After"); wait != "" {
		head.Text += "\nRetry-After: " + wait
	}
	result := &mcp.CallToolResult{IsError: response.StatusCode >= http.StatusMultipleChoices, Content: []mcp.Content{head}}
	switch kind := http.DetectContentType(body); {
	case len(body) == 0:
	case isText(body):
		text := c.Hide(string(body))
		if len(text) > maxText {
			text = fmt.Sprintf("%s\n\n[Cut after %d KiB. Ask for fewer items or fields.]", text[:maxText], maxText>>10)
		}
		head.Text += "\n\n" + strings.ToValidUTF8(text, "")
	case len(body) <= maxPicture && slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind):
		result.Content = append(result.Content, &mcp.ImageContent{Data: body, MIMEType: kind})
	case len(body) <= maxBinary:
		head.Text += fmt.Sprintf("\n\n%d bytes of %s, in base64:\n%s", len(body), kind, base64.StdEncoding.EncodeToString([]byte(c.Hide(string(body)))))
	default:
		head.Text += fmt.Sprintf("\n\nThe reply is %s of at least %d bytes, which is too large to show. Ask for a download link or a text form.",
			kind, max(response.ContentLength, int64(len(body))))
	}
	return result, nil
}

// isText forgives a last character that the limit has cut.
func isText(body []byte) bool {
	for cut := 0; len(body) > maxPicture-utf8.UTFMax && cut < utf8.UTFMax && !utf8.Valid(body); cut++ {
		body = body[:len(body)-1]
	}
	return utf8.Valid(body) && bytes.IndexByte(body, 0) < 0
}
