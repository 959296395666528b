package control

func (s *Server) handleAccounts() {}
