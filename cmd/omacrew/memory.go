package main

// #include <malloc.h>
import "C"

import (
	"context"
	"runtime/debug"
	"time"

	"omacrew/agents/crew"
	"omacrew/store"
)

// restAfter is how long nothing must have changed for the app to count as being at rest.
const restAfter = 5 * time.Second

// returnMemoryAtRest gives back, once after the start and after each spell of work, what Go and C have freed. Both
// would keep it, as neither looks again while nothing is allocated.
func returnMemoryAtRest(ctx context.Context, service *crew.Crew, database *store.Store) {
	changes := service.Subscribe()
	defer changes.Close()
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(restAfter):
		}
		if len(changes.Take()) > 0 {
			continue
		}
		database.DropCaches()
		debug.FreeOSMemory()
		C.malloc_trim(0)
		for len(changes.Take()) == 0 {
			select {
			case <-ctx.Done():
				return
			case <-changes.Ready():
			}
		}
	}
}
