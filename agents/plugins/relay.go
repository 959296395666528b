package plugins

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/store"
)

// relay passes one Agent's calls on to a server. It connects at the first, and again at the next after a failure.
// Threads share no session, since a server may hold the state of a task.
type relay struct {
	service     *Service
	from        *source
	bot, folder string
	// lock holds a token while link is read or replaced.
	lock chan struct{}
	link *link
	// retiring has the links that were replaced, and are closed when their last call has ended.
	retiring sync.WaitGroup
}

// linked returns a link on which the caller's call is counted.
func (r *relay) linked(ctx context.Context) (_ *link, err error) {
	select {
	case r.lock <- struct{}{}:
		defer func() { <-r.lock }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	switch old := r.link; {
	case old == nil:
	case old.lost.Load():
		// Each call that is still out must get its own refusal, or it could not know that it had no effect.
		r.link = nil
		r.retiring.Go(func() {
			old.calls.Wait()
			old.close()
		})
	case old.life.Err() != nil:
		r.link = nil
		old.close()
	}
	if r.link == nil {
		r.link, err = r.service.connect(ctx, r.from, r.bot, r.folder)
		if err != nil {
			return nil, err
		}
	}
	r.link.calls.Add(1)
	return r.link, nil
}

// close comes after the last call.
func (r *relay) close() {
	if r.link != nil {
		r.link.close()
	}
	r.retiring.Wait()
}

type serverCall func(*link) (*mcp.CallToolResult, error)

// attempt makes a call once. The link is nil if the server cannot be reached.
func (r *relay) attempt(ctx context.Context, call serverCall) (*link, *mcp.CallToolResult, error) {
	l, err := r.linked(ctx)
	if err != nil {
		return nil, nil, err
	}
	defer l.calls.Done()
	result, err := call(l)
	if errors.Is(err, errSessionLost) {
		l.lost.Store(true)
	}
	return l, result, err
}

// use repeats a call only if the server has turned it away unread. Any other may have had its effect.
func (r *relay) use(ctx context.Context, call serverCall) (*mcp.CallToolResult, error) {
	l, result, err := r.attempt(ctx, call)
	if l != nil && errors.Is(err, errSessionLost) {
		l, result, err = r.attempt(ctx, call)
	}
	if l == nil {
		return inWords("", fmt.Errorf("The plugin %q cannot be reached. %w", r.from.Name, err)), nil
	}
	var refusal *jsonrpc.Error
	switch {
	case err == nil:
		r.service.learn(r.from, func(known *store.MCPCatalog) { known.Problem, known.SignIn = "", false })
		return r.service.forModel(r.bot, result, l.hide), nil
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.As(err, &refusal) && !slices.Contains(connectionCodes, refusal.Code):
		return inWords("", errors.New(l.hide(l.inErrors.Replace(refusal.Message)))), nil
	}
	l.end(err)
	if isTooLarge(err) { // which is this call's fault, and does not make the server broken
		return inWords("", fmt.Errorf("The plugin %q sent more than %d MiB at once, which was dropped. It may "+
			"have acted. Ask for less. Its session starts afresh at the next call.", r.from.Name, maxMessage>>20)), nil
	}
	failure := inWords(
		"",
		fmt.Errorf("The plugin %q failed, perhaps after it had acted. %w", r.from.Name, l.failed(ctx, err)),
	)
	return failure, nil
}

// connectionCodes are those of the SDK's own errors. With any other, a server that is well has turned a call down.
var connectionCodes = []int64{-32003, -32004, -32005}

func (r *relay) tool(tool offeredTool) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		params := &mcp.CallToolParams{Name: tool.Name}
		if len(request.Params.Arguments) > 0 {
			params.Arguments = tool.schema.Restore(request.Params.Arguments)
		}
		return r.use(ctx, func(l *link) (*mcp.CallToolResult, error) { return l.CallTool(ctx, params) })
	}
}
