package launch

import "omacrew/store"

// Store is the part of [store.Store] that a Launcher uses.
type Store interface {
	Bot(nameOrID string) (store.Bot, error)
	Checkout(path string) (store.Checkout, error)
	ExpectWindow(thread, agent, model string, stated int64) error
	ForgetNativeSession(thread string) error
	Memory(bot string) (string, error)
	NativeInSandbox(thread string) (bool, error)
	RememberWindow(agent, model string, tokens int64) error
	SetNativeInSandbox(thread string, inside bool) error
	Thread(id string) (store.Thread, error)
	ThreadAndBot(id string) (store.Thread, store.Bot, error)
	ToolsOff(botID string) (store.ToolGroups, error)
	Worker(bot string) (store.Worker, error)
}
