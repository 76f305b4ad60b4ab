package frontend

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spvrun/spvrun/spirv"
)

// Language is a shading language.
type Language string

// The languages that can be compiled.
const (
	GLSL  Language = "GLSL"
	HLSL  Language = "HLSL"
	WGSL  Language = "WGSL"
	Slang Language = "Slang"
)

// LanguageOf tells a source file's language from its name. It reports false for any other file, such as SPIR-V.
func LanguageOf(path string) (Language, bool) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".glsl", ".vert", ".frag", ".comp", ".geom", ".tesc", ".tese", ".vs", ".fs", ".vsh", ".fsh",
		".toy", ".shadertoy":
		return GLSL, true
	case ".hlsl", ".hlsli", ".fx":
		return HLSL, true
	case ".wgsl":
		return WGSL, true
	case ".slang":
		return Slang, true
	}
	return "", false
}

// LanguageOf returns the language that the options give to any file but SPIR-V, or else that of the file's name.
func (o Options) LanguageOf(path string) (Language, bool) {
	extension := strings.ToLower(filepath.Ext(path))
	if o.Language != "" && extension != ".spv" && extension != ".spvasm" {
		return o.Language, true
	}
	return LanguageOf(path)
}

// nameParts splits a name at punctuation and at changes of case, as in BlurCS or main_frag.
var nameParts = regexp.MustCompile(`[VPFCGHD]S|[A-Z]?[a-z]+|[A-Z]`)

// stageNamedIn tells the stage from a name such as sky.frag, BlurCS or VSMain. The last such word counts.
func stageNamedIn(name string) (stage spirv.Stage) {
	for _, part := range nameParts.FindAllString(name, -1) {
		switch strings.ToLower(part) {
		case "vert", "vertex", "vs", "vsh":
			stage = spirv.Vertex
		case "frag", "fragment", "pixel", "fs", "fsh", "ps":
			stage = spirv.Fragment
		case "comp", "compute", "cs":
			stage = spirv.Compute
		case "geom", "geometry", "gs":
			stage = spirv.Geometry
		case "tesc", "hull", "hs":
			stage = spirv.TessellationControl
		case "tese", "domain", "ds":
			stage = spirv.TessellationEvaluation
		}
	}
	return stage
}

// stageOfExtension tells the stage from a file's name such as sky.frag or sky.frag.hlsl.
func stageOfExtension(path string) spirv.Stage {
	_, extensions, _ := strings.Cut(filepath.Base(path), ".")
	return stageNamedIn(strings.ToLower(extensions))
}
