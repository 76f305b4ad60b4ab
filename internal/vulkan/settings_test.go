package vulkan

import (
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
	"github.com/spvrun/spvrun/interp"
)

func TestSettings(t *testing.T) {
	good := map[string]string{
		"SPVRUN_ENGINE": "Interp", "SPVRUN_THREADS": "3", "SPVRUN_HEAP_MIB": "2", "SPVRUN_CONFORMANCE_VERSION": "1.2.3.4",
		"SPVRUN_LOOP_TIMEOUT": "1m",
	}
	got, err := readSettings(func(name string) string { return good[name] })
	version := vk.ConformanceVersion{Major: 1, Minor: 2, Subminor: 3, Patch: 4}
	if err != nil || got.engine != interp.Interpreter || got.threads != 3 || got.heapSize != 2<<20 {
		t.Errorf("got %+v, %v", got, err)
	}
	chain := got.withConformance(allProperties())
	if vk.Find[vk.PhysicalDeviceDriverProperties](chain).ConformanceVersion != version ||
		vk.Find[vk.PhysicalDeviceVulkan12Properties](chain).ConformanceVersion != version {
		t.Error("the properties do not report the chosen conformance version")
	}
	for variable := range good {
		for _, bad := range []string{"-1", "many", "1.2.3.4.5", "99999999999"} {
			_, err := readSettings(func(name string) string { return map[string]string{variable: bad}[name] })
			if err == nil || !strings.HasPrefix(err.Error(), variable) {
				t.Errorf("%s=%s: got %v", variable, bad, err)
			}
		}
	}
}
