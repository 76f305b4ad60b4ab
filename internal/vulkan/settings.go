package vulkan

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/internal/vulkan/watch"
	"github.com/spvrun/spvrun/interp"
)

// settings are what the program's environment chooses.
type settings struct {
	engine   interp.Engine
	threads  int
	heapSize uint64
	// loopTimeout is how long one batch of invocations may loop. Zero means for ever.
	loopTimeout time.Duration
	// conformance is zero unless the user says otherwise, since Khronos has not certified the driver.
	conformance vk.ConformanceVersion
	watch       watch.Options
}

// DefaultHeapMiB is the size of the device's memory. It does not follow the machine, since programs act on it.
const DefaultHeapMiB = 4096

// DefaultLoopTimeout is far longer than any GPU lets a whole submission run.
const DefaultLoopTimeout = 20 * time.Second

const maxThreads = 1024

// CheckSettings reports what the server would find wrong with this process's environment.
func CheckSettings() error {
	_, err := readSettings(os.Getenv)
	return err
}

func readSettings(getenv func(string) string) (settings, error) {
	s := settings{threads: runtime.GOMAXPROCS(0), heapSize: DefaultHeapMiB << 20, loopTimeout: DefaultLoopTimeout}
	if text := getenv("SPVRUN_ENGINE"); text != "" {
		engines := append(interp.Engines(), interp.Auto)
		at := slices.IndexFunc(engines, func(e interp.Engine) bool { return strings.EqualFold(e.String(), text) })
		if at < 0 {
			return s, fmt.Errorf("SPVRUN_ENGINE is %q, and this machine has the engines %v", text, engines)
		}
		s.engine = engines[at]
	}
	if text := getenv("SPVRUN_THREADS"); text != "" {
		n, err := strconv.ParseUint(text, 10, 16)
		if err != nil || n > maxThreads {
			return s, fmt.Errorf("SPVRUN_THREADS is %q; give a number of threads up to %d, or 0 for all",
				text, maxThreads)
		}
		s.threads = cmp.Or(int(n), s.threads)
	}
	if text := getenv("SPVRUN_HEAP_MIB"); text != "" {
		n, err := strconv.ParseUint(text, 10, 24)
		if err != nil || n == 0 {
			return s, fmt.Errorf("SPVRUN_HEAP_MIB is %q; give the device's memory in MiB, such as 16384", text)
		}
		s.heapSize = n << 20
	}
	if text := getenv("SPVRUN_LOOP_TIMEOUT"); text != "" {
		limit, err := time.ParseDuration(text)
		if err != nil || limit < 0 {
			return s, fmt.Errorf("SPVRUN_LOOP_TIMEOUT is %q; give a time such as 90s, or 0 for no limit", text)
		}
		s.loopTimeout = limit
	}
	if text := getenv("SPVRUN_CONFORMANCE_VERSION"); text != "" {
		v := &s.conformance
		if _, err := fmt.Sscanf(text+"\n", "%d.%d.%d.%d\n", &v.Major, &v.Minor, &v.Subminor, &v.Patch); err != nil {
			return s, fmt.Errorf("SPVRUN_CONFORMANCE_VERSION is %q; give four numbers, such as 1.0.0.0", text)
		}
	}
	var err error
	s.watch, err = watch.ReadOptions(getenv)
	return s, err
}

// withConformance returns a chain of properties that reports the chosen conformance version.
func (s settings) withConformance(properties vk.Chain) vk.Chain {
	properties = slices.Clone(properties)
	for i, link := range properties {
		switch link := link.(type) {
		case *vk.PhysicalDeviceDriverProperties:
			changed := *link
			changed.ConformanceVersion = s.conformance
			properties[i] = &changed
		case *vk.PhysicalDeviceVulkan12Properties:
			changed := *link
			changed.ConformanceVersion = s.conformance
			properties[i] = &changed
		}
	}
	return properties
}
