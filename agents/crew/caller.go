package crew

import "omacrew/store"

// Caller is the Thread that a token was issued for.
type Caller struct{ Bot, Thread string }

// Caller returns the Thread whose process was given that token. A token dies with its process.
func (c *Crew) Caller(token string) (Caller, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	caller, ok := c.callers[token]
	return caller, ok
}

func (c Caller) thread() store.Thread { return store.Thread{ID: c.Thread, Bot: c.Bot} }

// TurnOver returns what closes when the Thread's running Turn ends, or nil if it has none. It refuses a call that a
// Stop has overtaken, which nothing would end any more.
func (c *Crew) TurnOver(caller Caller) (over <-chan struct{}, err error) {
	err = c.ask(caller.thread(), func(r *runner) (err error) {
		var stopped bool
		if r.turn != nil {
			over, stopped = r.turn.ended, r.turn.deadline != nil
		} else {
			stopped, err = c.stopped(r.thread)
		}
		if stopped {
			return errTurnOver
		}
		return err
	})
	return over, err
}

func (c *Crew) revoke(token string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.callers, token)
	delete(c.kits, token)
}
