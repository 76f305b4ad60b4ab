package vulkan

import (
	"flag"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

var update = flag.Bool("update", false, "rewrite the lists in docs/vulkan.md")

// The manual's lists are its last section.
func TestTheManualListsWhatTheDeviceOffers(t *testing.T) {
	const path, heading = "../../docs/vulkan.md", "## Extensions\n"
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	prose, lists, _ := strings.Cut(strings.ReplaceAll(string(text), "\r\n", "\n"), heading)
	want := describeDevice()
	if *update {
		err = os.WriteFile(path, []byte(prose+heading+want), 0o644)
	} else if lists != want {
		err = fmt.Errorf("%s is out of date; run this test with -update", path)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func describeDevice() string {
	var text strings.Builder
	row := func(title string, names []string) {
		if len(names) > 0 {
			fmt.Fprintf(&text, "| %s | `%s` |\n", title, strings.Join(names, "`, `"))
		}
	}
	names := func(list []extension) []string {
		return slices.Sorted(slices.Values(converted(list, func(e extension) string { return e.name[len("VK_"):] })))
	}
	text.WriteString("\n| Kind | Device extensions, less `VK_` |\n|---|---|\n")
	row("Part of Vulkan 1.1 to 1.4", names(promotedExtensions))
	row("For shaders", names(shaderExtensions))
	row("Others", names(otherExtensions))

	text.WriteString("\n## Features that are off\n\nAll other features of these versions and extensions are on.\n")
	text.WriteString("\n| Of | Features |\n|---|---|\n")
	versions := vk.Chain{&features11, &features12, &features13, &features14}
	row("Vulkan 1.0", featuresOff(reflect.ValueOf(features10)))
	for i, link := range versions {
		row(fmt.Sprintf("Vulkan 1.%d", i+1), featuresOff(reflect.ValueOf(link).Elem()))
	}
	for _, e := range slices.Concat(shaderExtensions, otherExtensions) {
		if e.features != nil {
			row("`"+e.name[len("VK_"):]+"`", featuresOff(reflect.ValueOf(withCoreFields(e.features, versions)).Elem()))
		}
	}

	text.WriteString("\n## Limits\n\n| Limit | Value |\n|---|---|\n")
	for field, value := range reflect.ValueOf(limits).Fields() {
		if strings.HasPrefix(field.Name, "Max") && !strings.Contains(field.Name, "Descriptor") {
			fmt.Fprintf(&text, "| `%s` | %s |\n", nameInC(field), strings.Trim(fmt.Sprint(value), "[]"))
		}
	}
	return text.String()
}

func nameInC(field reflect.StructField) string {
	return strings.ToLower(field.Name[:1]) + field.Name[1:]
}

func featuresOff(features reflect.Value) (names []string) {
	for field, value := range features.Fields() {
		if !value.Bool() {
			names = append(names, nameInC(field))
		}
	}
	return names
}

func TestEachExtensionAndStructIsOfferedOnce(t *testing.T) {
	seen := map[string]bool{}
	note := func(name string) {
		if seen[name] {
			t.Errorf("%s is there twice", name)
		}
		seen[name] = true
	}
	for _, e := range extensions {
		note(e.name)
		if vk.ExtensionRevision(e.name) == 0 {
			t.Errorf("the protocol does not carry %s", e.name)
		}
	}
	for _, link := range slices.Concat(allFeatures(), allProperties()) {
		note(fmt.Sprintf("%T", link))
	}
}

func TestPromotedStructsAgreeWithTheirVersion(t *testing.T) {
	if f := vk.Find[vk.PhysicalDeviceShaderDrawParametersFeatures](allFeatures()); f == nil || !f.ShaderDrawParameters {
		t.Errorf("draw parameters are %v", f)
	}
	sizes := vk.Find[vk.PhysicalDeviceSubgroupSizeControlProperties](allProperties())
	if sizes.MinSubgroupSize != properties13.MinSubgroupSize || sizes.MaxSubgroupSize != properties13.MaxSubgroupSize {
		t.Errorf("the subgroup sizes are %+v", sizes)
	}
}

func TestADeviceIsRefusedWhatItLacks(t *testing.T) {
	chain := func(link vk.Link) vk.DeviceCreateInfo { return vk.DeviceCreateInfo{Next: vk.Chain{link}} }
	sparse := vk.PhysicalDeviceFeatures{SparseBinding: true}
	tests := []struct {
		name string
		info vk.DeviceCreateInfo
		want vk.Result
	}{
		{"all that it has", vk.DeviceCreateInfo{Next: allFeatures(), EnabledFeatures: &features10}, vk.Success},
		{"extension", vk.DeviceCreateInfo{EnabledExtensionNames: []string{"VK_KHR_ray_query"}}, vk.ErrorExtensionNotPresent},
		{"first feature", vk.DeviceCreateInfo{EnabledFeatures: &sparse}, vk.ErrorFeatureNotPresent},
		{"chained feature", chain(&vk.PhysicalDeviceFeatures2{Features: sparse}), vk.ErrorFeatureNotPresent},
		{"later feature", chain(&vk.PhysicalDeviceVulkan11Features{ProtectedMemory: true}), vk.ErrorFeatureNotPresent},
		{
			"feature of an extension that only Vulkan 1.4 brings",
			chain(&vk.PhysicalDevicePipelineProtectedAccessFeatures{PipelineProtectedAccess: true}),
			vk.ErrorFeatureNotPresent,
		},
	}
	h := newHost(t)
	for _, tt := range tests {
		c := &vk.CreateDevice{PhysicalDevice: h.physicalDevice, CreateInfo: tt.info}
		if got := h.try(c); got != tt.want {
			t.Errorf("%s: got %v, want %v", tt.name, got, tt.want)
		} else if got == vk.Success {
			must(h, &vk.DestroyDevice{Device: c.Device})
		}
	}
}
