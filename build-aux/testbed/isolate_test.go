package testbed

import (
	"net"
	"os"
	"testing"
)

func TestMain(m *testing.M) {
	if os.Getenv(stageVariable) == "" {
		_ = os.Setenv("SOME_API_KEY", "secret")
	}
	Main(m)
}

func TestOnlyLoopbackIsUp(t *testing.T) {
	interfaces, err := net.Interfaces()
	if err != nil {
		t.Fatal(err)
	}
	for _, each := range interfaces {
		if up := each.Flags&net.FlagUp != 0; up != (each.Name == "lo") {
			t.Errorf("interface %s: up = %t", each.Name, up)
		}
	}
}

func TestNothingOfTheMachineIsInherited(t *testing.T) {
	if key := os.Getenv("SOME_API_KEY"); key != "" {
		t.Errorf("a variable came through: %q", key)
	}
	if files, err := os.ReadDir(os.Getenv("HOME")); err != nil || len(files) > 0 {
		t.Errorf("HOME holds %v (%v)", files, err)
	}
	if others := Processes(); len(others) > 0 || os.Getuid() == 0 {
		t.Errorf("user %d sees %v", os.Getuid(), others)
	}
}
