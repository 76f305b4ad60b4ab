package amber

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
)

type moduleKey struct {
	shader        *shader
	entry, passes string
}

// compileAll finds faults in every attached shader before anything runs, even in one that never does.
func (r *runner) compileAll() error {
	for _, d := range r.pipelines {
		for _, kind := range stageKinds {
			if _, err := r.stageShader(d, kind); err != nil {
				return &Error{r.path, d.stages[kind].shader.line, err}
			}
		}
	}
	return nil
}

// stageShader returns the pipeline's specialized shader for a stage, or nil if it has none.
func (r *runner) stageShader(d *pipelineDecl, kind spirv.Stage) (*pipeline.Shader, error) {
	st, attached := d.stages[kind]
	if !attached {
		return nil, nil
	}
	key := moduleKey{st.shader, st.entry, strings.Join(st.passes, " ")}
	if r.modules[key] == nil {
		modules, err := r.compile(st, kind)
		if err != nil {
			return nil, fmt.Errorf("shader %s: %w", st.shader.name, err)
		}
		r.modules[key] = pipeline.NewShader(modules...).WithEntry(st.entry)
	}
	return specialize(r.modules[key], kind, st.constants)
}

// specialize sets the constants that the shader has. As in Vulkan, it takes their bits, and ignores any others.
func specialize(s *pipeline.Shader, kind spirv.Stage, values map[uint32]constant) (*pipeline.Shader, error) {
	entry, err := s.EntryPoint(kind)
	if err != nil || len(values) == 0 {
		return s, err
	}
	for _, c := range entry.Reflect().SpecConstants {
		value, given := values[c.ID]
		id := strconv.FormatUint(uint64(c.ID), 10)
		bits := uint32(value.bits)
		f := value.field
		switch {
		case !given:
		case c.Type.Kind == spirv.Bool:
			s = s.WithConstant(id, value.bits != 0)
		case f.size != 4 && f.float: // Amber has no such sizes, so here the value counts
			s = s.WithConstant(id, f.value(value.bits))
		case f.size != 4 && f.signed:
			s = s.WithConstant(id, f.signedValue(value.bits))
		case f.size != 4:
			s = s.WithConstant(id, value.bits)
		case c.Type.Kind == spirv.Float:
			s = s.WithConstant(id, math.Float32frombits(bits))
		case c.Type.Signed:
			s = s.WithConstant(id, int32(bits))
		default:
			s = s.WithConstant(id, bits)
		}
	}
	return s, nil
}

func (r *runner) compile(st stage, kind spirv.Stage) ([]*spirv.Module, error) {
	s := st.shader
	env := cmp.Or(s.targetEnv, r.options.TargetEnv, "spv1.0")
	version, err := frontend.TargetVersion(env)
	module := s.numbered()
	switch {
	case err != nil, s.format == "SPIRV-BIN":
	case s.format != "SPIRV-ASM":
		options := frontend.Options{
			Stage: kind, Entry: st.entry, TargetEnv: env, Includes: r.virtualFiles, ForVulkan: true,
		}
		// Names and lines serve only reports, and an optimizer would make other code of a shader that has them.
		options.Debug = (r.options.Trace != nil || r.options.Check) && len(st.passes) == 0
		module, err = frontend.Compile(r.ctx, s.path, module, frontend.Language(s.format), options)
	case len(st.passes) > 0:
		module, err = spirv.Assemble(s.path, module, version)
	}
	if err == nil && len(st.passes) > 0 {
		module, err = frontend.Optimize(r.ctx, s.path, module, st.passes)
	}
	if err != nil {
		return nil, err
	}
	if s.offset > 0 && spirv.IsBinary(module) {
		return spirv.Parse(s.name, module)
	}
	return spirv.Parse(s.path, module)
}

// numbered returns the source so that messages about it give the lines of the script.
func (s *shader) numbered() []byte {
	if s.format == "SPIRV-BIN" || s.offset == 0 {
		return s.source
	}
	padding := bytes.Repeat([]byte{'\n'}, s.offset)
	// In GLSL for embedded systems, nothing may come before #version.
	if first, rest, _ := bytes.Cut(s.source, []byte{'\n'}); bytes.Contains(first, []byte("#version")) {
		return bytes.Join([][]byte{first, append(padding, rest...)}, []byte{'\n'})
	}
	return append(padding, s.source...)
}
