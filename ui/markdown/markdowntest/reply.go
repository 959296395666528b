package markdowntest

import (
	"fmt"
	"strings"
)

// Reply returns size bytes of what an Agent might write. It repeats a passage of about 1 KB with other numbers, so
// any stretch of a few KB is as much work as any other.
func Reply(size int) string {
	var reply strings.Builder
	for step := 1; reply.Len() < size; step++ {
		fmt.Fprintf(&reply, strings.ReplaceAll(passage, "´", "`"), step)
	}
	return reply.String()[:size]
}

const passage = `## Step %[1]d: retry the upload

The upload fails because ´send%[1]d´ gives up after the **first** timeout. The server is *usually* back within a
second, as its [status page](https://example.org/status?week=%[1]d&view=all) shows.

I changed three things, and left the ~~old~~ public API alone:

1. Wait between attempts.
   - The delay doubles each time.
   - It never passes ´30 * time.Second´.
2. Stop when the context ends.
3. Report the last error & not the first.

´´´go
// send%[1]d tries until the context ends.
func send%[1]d(ctx context.Context, body []byte) error {
	for delay := time.Second; ; delay *= 2 {
		if err := post(ctx, "/upload", body); err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(min(delay, 30*time.Second))
	}
}
´´´

| Case | Before | After |
|:--|--:|--:|
| Server up | %[1]d ms | %[1]d ms |
| Server restarting | **fails** | 1.2 s |

> A body over 100 MB is still refused.

- [x] Tests pass
- [ ] Try it against staging

---

`
