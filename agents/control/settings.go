package control

import (
	"omacrew/agents/control/client"
	"omacrew/store"
)

func (s *Server) handleSettings() {
	handle(s, client.EditSettings, func(c *call, edit client.SettingsEdit) (client.Settings, error) {
		if err := s.mayGrantIf(c, edit.ChainMails != nil || edit.DailyCost != nil || edit.DailyTokens != nil); err != nil {
			return client.Settings{}, err
		}
		settings, err := s.Crew.EditSettings(func(settings *store.Settings) {
			assign(&settings.ProjectRoots, edit.ProjectRoots)
			assign(&settings.SendDictation, edit.SendDictation)
			assign(&settings.ScreenWidth, edit.ScreenWidth)
			assign(&settings.ScreenHeight, edit.ScreenHeight)
			assign(&settings.MaxScreens, edit.MaxScreens)
			assign(&settings.ReplayMB, edit.ReplayMB)
			assign(&settings.MaxAgents, edit.MaxAgents)
			assign(&settings.ChainMails, edit.ChainMails)
			assign(&settings.DailyCost, edit.DailyCost)
			assign(&settings.DailyTokens, edit.DailyTokens)
			assign(&settings.NotifyFinished, edit.NotifyFinished)
			assign(&settings.NotifyFailed, edit.NotifyFailed)
			assign(&settings.NotifyRequests, edit.NotifyRequests)
			assign(&settings.HideIdleTray, edit.HideIdleTray)
		})
		return client.Settings(settings), err
	})
	handle(s, client.ListFolders, func(c *call, _ client.None) ([]client.Folder, error) {
		found, err := s.Crew.Folders(c)
		folders := []client.Folder{{Path: s.Crew.Workspace(), Kind: "workspace"}}
		for _, path := range found.Recent {
			folders = append(folders, client.Folder{Path: path, Kind: "recent"})
		}
		for _, path := range found.WithHistory {
			folders = append(folders, client.Folder{Path: path, Kind: "history"})
		}
		for _, path := range found.Repositories {
			folders = append(folders, client.Folder{Path: path, Kind: "repository"})
		}
		return folders, err
	})
}
