package tools

import "omacrew/agents/crew"

func (s *Server) slackTools(crew.Caller) []tool { return nil }
