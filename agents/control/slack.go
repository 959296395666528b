package control

func (s *Server) handleSlack() {}
