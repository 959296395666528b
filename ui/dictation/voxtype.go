package dictation

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"strings"
	"time"

	"omacrew/computer/process"
	"omacrew/resources/i18n"
)

const (
	program = "voxtype"

	// commandTimeout bounds the commands that only signal the service.
	commandTimeout = 5 * time.Second
	// transcriptTimeout is a little longer than Voxtype's own limit on a wait.
	transcriptTimeout = 130 * time.Second
)

// Available reports whether Voxtype is installed. It reads the disk, so it is not for the main thread.
func Available() bool {
	_, err := exec.LookPath(program)
	return err == nil
}

func voxtype(ctx context.Context, timeout time.Duration, args ...string) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return process.Run(ctx, process.Spec{Args: append([]string{program}, args...), Env: os.Environ()})
}

// reply holds the fields of Voxtype's JSON: Class from status, and the rest from a stop.
type reply struct{ Class, Status, Text, Message string }

// decodeReply passes over any log lines around the JSON. The reply is empty if there is none.
func decodeReply(output []byte) reply {
	for line := range bytes.Lines(output) {
		var decoded reply
		if bytes.HasPrefix(line, []byte("{")) && json.NewDecoder(bytes.NewReader(output)).Decode(&decoded) == nil {
			return decoded
		}
		output = output[len(line):]
	}
	return reply{}
}

// checkReady explains why the person's one recorder cannot take a recording now, if it cannot.
func checkReady(ctx context.Context) error {
	help, err := voxtype(ctx, commandTimeout, "record", "stop", "--help")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return errors.New(i18n.T("Dictation needs Voxtype, which is not installed."))
	case err != nil:
		return startFailure(err)
	case !bytes.Contains(help, []byte("--wait")):
		// Without it, silence cannot be told from a slow transcription.
		return errors.New(i18n.T("Dictation needs Voxtype 1.0 or later. Update Voxtype and try again."))
	}

	output, err := voxtype(ctx, commandTimeout, "status", "--format", "json")
	switch decodeReply(output).Class {
	case "stopped":
		return errors.New(i18n.T("Voxtype is not running. Start it with “systemctl --user start voxtype”."))
	case "recording", "streaming":
		return errors.New(i18n.T("Voxtype is already recording."))
	case "transcribing":
		return errors.New(i18n.T("Voxtype is still transcribing another recording."))
	}
	if err != nil {
		return startFailure(err)
	}
	return nil
}

func startFailure(err error) error { return i18n.Errorf("Could not start dictation: %w", err) }

func stopAndWait(ctx context.Context, transcriptFile string) (string, error) {
	// The exit status only repeats the reply's, and is not zero for silence.
	output, err := voxtype(ctx, transcriptTimeout, "record", "stop", "--wait", "--json", "--wait-file", transcriptFile)
	switch reply := decodeReply(output); {
	case reply.Status == "ok", reply.Status == "empty":
		return reply.Text, nil
	case reply.Status == "timeout":
		return "", errors.New(i18n.T("Voxtype took too long to transcribe the recording."))
	case reply.Message != "":
		err = errors.New(reply.Message)
	case err == nil:
		err = i18n.Errorf("unexpected reply %q", strings.TrimSpace(string(output)))
	}
	return "", i18n.Errorf("Voxtype could not transcribe the recording: %w", err)
}
