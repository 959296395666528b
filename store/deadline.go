package store

// Deadline is when a Request is denied for want of an answer. Only a [HostCall] has one, which it keeps in About.
func (r Request) Deadline() (deadline Time, has bool) {
	if r.Kind != HostCall || r.About == 0 {
		return 0, false
	}
	return Time(r.About), true
}
