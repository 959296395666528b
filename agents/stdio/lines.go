package stdio

import (
	"bufio"
	"bytes"
	"io"
	"log/slog"
)

// MaxLine is the longest record that is read. Records carry whole pictures and tool results.
const MaxLine = 64 << 20

// readRecords passes each JSON object of a stream to deliver, until that returns false. Other lines are logged
// and skipped: version managers and extensions print to the same stream.
func readRecords(stream io.Reader, limit int, deliver func([]byte) bool) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(make([]byte, min(limit, 64<<10)), limit)
	for lines.Scan() {
		switch line := bytes.TrimSpace(lines.Bytes()); {
		case len(line) == 0:
		case line[0] != '{':
			slog.Info("skipped output of an Agent", "line", string(line[:min(len(line), 200)]))
		case !deliver(bytes.Clone(line)):
			return nil
		}
	}
	return lines.Err()
}
