package control

import (
	"omacrew/agents/control/client"
	"omacrew/agents/crew"
)

func (s *Server) handleHistory() {
	handle(s, client.ListNativeSessions, func(c *call, ref client.NativeRef) ([]client.NativeSession, error) {
		sessions, err := s.Crew.NativeSessions(c, ref.Bot, ref.Folder)
		return each(sessions, func(n crew.NativeSession) client.NativeSession {
			return client.NativeSession{ID: n.ID, Title: n.Title, Updated: n.Updated, Messages: n.Messages, Thread: n.Thread.ID}
		}), err
	})
	handle(s, client.ResumeNativeSession, func(c *call, ref client.NativeRef) (client.Thread, error) {
		thread, err := s.Crew.ResumeNativeSession(c, ref.Bot, ref.Folder, ref.ID)
		return s.wireThread(thread), err
	})
	handle(s, client.DeleteNativeSession, func(c *call, ref client.NativeRef) (client.None, error) {
		return client.None{}, s.Crew.DeleteNativeSession(c, ref.Bot, ref.Folder, ref.ID)
	})
}
