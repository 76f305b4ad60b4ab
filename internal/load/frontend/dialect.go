package frontend

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/spvrun/spvrun/spirv"
)

// A Dialect is a kind of GLSL that leans on the program that shows it.
type Dialect int

// The dialects.
const (
	Plain     Dialect = iota // Vulkan's GLSL, or another language
	Shadertoy                // mainImage, iTime and iChannel0
	Viewer                   // OpenGL's and WebGL's, as in glslViewer: gl_FragColor and uniforms outside blocks
)

// Dialect tells the dialect that the source has as the given stage.
func (s *Source) Dialect(options Options) Dialect {
	stage := cmp.Or(options.Stage, stageOfExtension(s.Path))
	switch {
	case s.Language != GLSL, stage != "" && stage != spirv.Fragment:
		return Plain
	case options.Toy.Pass != Undecided, s.isShadertoy():
		return Shadertoy
	case !options.ForVulkan && cmp.Or(stage, s.glslStage()) == spirv.Fragment && s.isForOpenGL():
		return Viewer
	}
	return Plain
}

// isShadertoy allows for a main that a condition keeps for other hosts.
func (s *Source) isShadertoy() bool {
	always := s.files[0].tokens.unconditional()
	hasMain := always.has("void", "main", "(", ")") || always.has("void", "main", "(", "void") ||
		s.Mentions("void", "main", "(") && s.files[0].version() != nil && s.Mentions("layout")
	return !hasMain && s.Mentions("mainImage")
}

// isForOpenGL reports whether the source has something that Vulkan's GLSL never allows.
func (s *Source) isForOpenGL() bool {
	if s.Mentions("binding", "=") || s.Mentions("push_constant") {
		return false
	}
	version := s.files[0].version()
	number, _ := strconv.Atoi(version.at(2)) // none is 0
	if number < 140 || version.at(3) == "es" && number < 310 {
		return true
	}
	code := s.files[0].tokens.unconditional()
	return code.has("gl_FragColor") || slices.ContainsFunc(globalsOf(code), func(g global) bool { return g.isBare })
}
