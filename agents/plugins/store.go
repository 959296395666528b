package plugins

import "omacrew/store"

// Store is the part of [store.Store] that a Service uses.
type Store interface {
	Bot(nameOrID string) (store.Bot, error)
	DeleteMCPServer(id string) error
	KeepMCPCatalogs(ids []string) error
	MCPCatalog(id string) (catalog store.MCPCatalog, err error)
	MCPServers() ([]store.MCPServer, error)
	PluginsOf(botID string) (store.PluginChoice, error)
	PutMCPCatalog(id string, catalog store.MCPCatalog) error
	PutMCPServer(server *store.MCPServer) error
}
