package sandbox

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

// keyringCalls has the first of add_key, request_key and keyctl, which follow each other, in each kind of program that
// our processors can run.
var keyringCalls = []struct{ architecture, first uint32 }{
	{unix.AUDIT_ARCH_X86_64, 248},
	{unix.AUDIT_ARCH_I386, 286},
	{unix.AUDIT_ARCH_AARCH64, 217},
	{unix.AUDIT_ARCH_ARM, 309},
}

// keyringFilter is a seccomp program that refuses those calls. No namespace hides the kernel's keyrings, where
// Kerberos and disk encryption keep the person's keys.
func keyringFilter() []byte {
	const (
		load      = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		mask      = unix.BPF_ALU | unix.BPF_AND | unix.BPF_K
		ifEqual   = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
		ifAtLeast = unix.BPF_JMP | unix.BPF_JGE | unix.BPF_K
		give      = unix.BPF_RET | unix.BPF_K
		// The places of two fields in the kernel's description of a call, and the bit that marks one of the x32 kind.
		numberField, architectureField = 0, 4
		x32                            = 0x4000_0000
	)
	var program []unix.SockFilter
	for _, calls := range keyringCalls {
		// Each jump that does not lead to the refusal leads just past it.
		program = append(program,
			unix.SockFilter{Code: load, K: architectureField},
			unix.SockFilter{Code: ifEqual, K: calls.architecture, Jf: 5},
			unix.SockFilter{Code: load, K: numberField},
			unix.SockFilter{Code: mask, K: ^uint32(x32)},
			unix.SockFilter{Code: ifAtLeast, K: calls.first, Jf: 2},
			unix.SockFilter{Code: ifAtLeast, K: calls.first + 3, Jt: 1},
			unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		)
	}
	program = append(program, unix.SockFilter{Code: give, K: unix.SECCOMP_RET_ALLOW})
	encoded, _ := binary.Append(nil, binary.NativeEndian, program) // its size is fixed
	return encoded
}
