package control

import (
	"omacrew/agents"
	"omacrew/agents/control/client"
)

func (s *Server) handleSelection() {
	handle(s, client.Select, func(c *call, edit client.ThreadSelection) ([]client.Selector, error) {
		if err := s.mayGrantIf(c, edit.Mode != nil || edit.Trust != nil); err != nil {
			return nil, err
		}
		if err := s.Crew.Select(edit.Thread, func(selection *agents.Selection) { editSelection(selection, edit.SelectionEdit) }); err != nil {
			return nil, err
		}
		thread, err := s.Crew.FindThread(edit.Thread)
		if err != nil {
			return nil, err
		}
		bot, err := s.Crew.FindBot(thread.Bot)
		if info, _ := s.Crew.Agent(bot.Agent); err == nil && info.Readiness == "" {
			s.Crew.ProbeAgents(c, info.ID)
		}
		return each(s.Crew.Selectors(bot, thread), wireSelector), err
	})
	handle(s, client.Compact, func(c *call, target client.Target) (client.Sent, error) {
		message, err := s.Crew.Compact(target.Thread)
		return s.sent(c, message, true, err)
	})
	handle(s, client.SetMoreFolders, func(_ *call, edit client.ThreadFolders) (client.Thread, error) {
		return s.thread(edit.Thread, s.Crew.SetMoreFolders(edit.Thread, edit.Folders))
	})
	handle(s, client.CarryOn, func(_ *call, edit client.ThreadSwitch) (client.Thread, error) {
		return s.thread(edit.Thread, s.Crew.CarryOnAtReset(edit.Thread, edit.On))
	})
}

func editSelection(selection *agents.Selection, edit client.SelectionEdit) {
	assign(&selection.Model, edit.Model)
	assign(&selection.Mode, edit.Mode)
	assign(&selection.Effort, edit.Effort)
	assign(&selection.Trust, edit.Trust)
}
