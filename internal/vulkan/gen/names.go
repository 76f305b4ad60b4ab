package main

import (
	"regexp"
	"slices"
	"strings"
)

var (
	initialisms = []string{
		"AMD", "ARM", "ASTC", "CPU", "EAC", "EXT", "GPU", "ID", "KHR", "LUID", "NV", "RGB", "UUID",
	}
	pointerPrefix = regexp.MustCompile(`^p+([A-Z])`)
)

// constantName turns VK_FORMAT_R8G8_UNORM into FormatR8G8Unorm.
func constantName(name string) string {
	var result strings.Builder
	for word := range strings.SplitSeq(strings.TrimPrefix(name, "VK_"), "_") {
		switch {
		case word == "BIT":
		case strings.HasPrefix(word, "PACK") || strings.HasPrefix(word, "UINT"):
			result.WriteString(word[:1] + strings.ToLower(word[1:]))
		case strings.ContainsAny(word, "0123456789") || slices.Contains(initialisms, word):
			result.WriteString(word)
		default:
			result.WriteString(word[:1] + strings.ToLower(word[1:]))
		}
	}
	return result.String()
}

// goName turns pCreateInfo into CreateInfo.
func (f *field) goName() string {
	name := f.name
	if f.pointers > 0 {
		name = pointerPrefix.ReplaceAllString(name, "$1")
	}
	return strings.ToUpper(name[:1]) + name[1:]
}

func (c *command) goName() string { return strings.TrimPrefix(c.name, "vk") }
