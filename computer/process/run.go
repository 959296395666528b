package process

import (
	"context"
	"fmt"
	"io"
	"os"
)

// maxRunOutput bounds what [Run] keeps of a program's standard output.
const maxRunOutput = 16 << 20

// Run runs a child to its end, or until ctx ends, and returns its standard output. A failure's error
// includes the end of its standard error.
func Run(ctx context.Context, spec Spec) ([]byte, error) {
	reader, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer reader.Close()
	spec.Stdout = writer
	p, err := Start(spec)
	writer.Close()
	if err != nil {
		return nil, err
	}
	defer p.Stop()
	defer context.AfterFunc(ctx, p.Stop)()

	output, err := io.ReadAll(io.LimitReader(reader, maxRunOutput+1))
	switch {
	case err != nil:
		return nil, err
	case len(output) > maxRunOutput:
		return nil, fmt.Errorf("%s wrote more than %d MiB", spec.Args[0], maxRunOutput>>20)
	}
	if err := p.Wait(); err != nil {
		if ctx.Err() != nil {
			err = fmt.Errorf("%s: %w", spec.Args[0], context.Cause(ctx))
		}
		return output, fmt.Errorf("%w\n%s", err, p.Output())
	}
	return output, nil
}
