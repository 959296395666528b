package plugins

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/driver/stdio"
	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

// firstProtocol begins with “initialize”. Many servers end or fall silent at the “server/discover” of later ones.
var firstProtocol = &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"}

// localServer is a supervised program on stdio.
type localServer struct {
	child         *process.Process
	input, output *os.File
	stop          func()
}

func startLocal(life context.Context, r resolved, bot string) (*localServer, error) {
	if info, err := os.Stat(r.Folder); err != nil || !info.IsDir() {
		return nil, i18n.Errorf("The folder %s is not there.", r.Folder)
	}
	spec := process.Spec{Args: r.Command, Env: r.Env, Dir: r.Folder, Owner: bot, Load: process.Work}
	child, input, output, err := stdio.StartPiped(spec)
	if errors.Is(err, exec.ErrNotFound) {
		err = i18n.Errorf("The program “%s” is not installed.", r.Command[0])
	}
	if err != nil {
		return nil, err
	}
	l := &localServer{child: child, input: input, output: output}
	l.stop = sync.OnceFunc(func() {
		input.Close()
		child.Stop()
		output.Close()
	})
	context.AfterFunc(life, l.stop) // a write to a server that does not read knows no ctx
	return l, nil
}

func (l *localServer) connect(ctx context.Context, client *mcp.Client) (*mcp.ClientSession, error) {
	lines := bufio.NewScanner(l.output)
	lines.Buffer(nil, maxMessage)
	return client.Connect(
		ctx,
		&mcp.IOTransport{
			Reader:        &messagesOnly{lines: lines, Closer: l.output},
			Writer:        l.input,
			MaxLineLength: maxMessage,
		},
		firstProtocol,
	)
}

// explain puts what a server that has ended printed in place of the SDK's account of that.
func (l *localServer) explain(problem string) string {
	l.stop()
	var exit *process.ExitError
	switch {
	case errors.As(l.child.Wait(), &exit) && exit.Status.Exited():
		problem = i18n.Sprintf("It ended with status %d.", exit.Code())
	case strings.HasSuffix(problem, io.EOF.Error()):
		problem = i18n.T("It ended without an answer.")
	}
	return problem + "\n" + l.child.Output()
}

// messagesOnly drops the banners and log lines that many servers print among their messages.
type messagesOnly struct {
	io.Closer
	lines   *bufio.Scanner
	pending []byte
}

func (m *messagesOnly) Read(into []byte) (int, error) {
	for len(m.pending) == 0 {
		if !m.lines.Scan() {
			if err := m.lines.Err(); err != nil {
				return 0, err
			}
			return 0, io.EOF
		}
		line := bytes.TrimSpace(m.lines.Bytes())
		if bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"jsonrpc"`)) {
			m.pending = append(bytes.Clone(line), '\n')
		}
	}
	n := copy(into, m.pending)
	m.pending = m.pending[n:]
	return n, nil
}

//nolint:staticcheck // see its use
func rootOf(folder string) *mcp.Root {
	return &mcp.Root{Name: filepath.Base(folder), URI: (&url.URL{Scheme: "file", Path: folder}).String()}
}
