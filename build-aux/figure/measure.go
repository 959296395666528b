package figure

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

// Alternate takes samples of two things in the order ABBA ABBA…, so that a machine that gets busier, or an advantage
// in going second, affects both alike.
func Alternate[Q Quantity](rounds int, a, b func() Q) (ofA, ofB []Q) {
	for round := range rounds {
		if round%2 == 0 {
			ofA, ofB = append(ofA, a()), append(ofB, b())
		} else {
			ofB, ofA = append(ofB, b()), append(ofA, a())
		}
	}
	return ofA, ofB
}

// Median is the middle sample, or the greater of the two in the middle.
func Median[Q Quantity](samples []Q) Q { return slices.Sorted(slices.Values(samples))[len(samples)/2] }

// Sum adds up the samples.
func Sum[Q Quantity](samples []Q) (sum Q) {
	for _, sample := range samples {
		sum += sample
	}
	return sum
}

// WallTime is how long work takes.
func WallTime(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// CPUTime is the processor time that all threads of this process use while work runs, in the kernel too.
func CPUTime(work func()) time.Duration {
	var before, after unix.Timespec
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &before) // Linux always has this clock
	work()
	_ = unix.ClockGettime(unix.CLOCK_PROCESS_CPUTIME_ID, &after)
	return time.Duration(after.Nano() - before.Nano())
}

// Bytes is an amount of memory.
type Bytes int64

func (b Bytes) String() string { return fmt.Sprintf("%.1f MiB", float64(b)/(1<<20)) }

// Memory reads this process's proportional set size, and its own part of that. The rest is mapped files: this
// program and its libraries, whose share changes when another program starts or stops using them.
func Memory(b testing.TB) (pss, own Bytes) {
	b.Helper()
	rollup, err := os.ReadFile("/proc/self/smaps_rollup")
	if err != nil {
		b.Fatal(err)
	}
	field := func(name string) (kiB Bytes) {
		_, rest, _ := strings.Cut(string(rollup), "\n"+name+":")
		if _, err := fmt.Sscan(rest, &kiB); err != nil {
			b.Fatalf("%s in smaps_rollup: %v", name, err)
		}
		return kiB << 10
	}
	return field("Pss"), field("Pss_Anon") + field("Pss_Shmem")
}
