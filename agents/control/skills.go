package control

func (s *Server) handleSkills() {}
