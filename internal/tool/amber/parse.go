package amber

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/sampler"
)

type parser struct {
	*scanner
	script

	shaders  names[shader]
	samplers names[sampler.State]
	structs  names[structDecl]
	declared names[pipelineDecl]

	memory int64 // bytes in buffers so far
	fields int   // in structs so far
	gaps   int   // null descriptors that ELEMENT has made so far
}

func newParser(path, text string) *parser {
	return &parser{
		scanner: &scanner{file: path, rest: text, line: 1},
		script: script{
			path: path, files: []string{path}, buffers: newNames[buffer]("buffer"), virtualFiles: map[string][]byte{},
		},
		shaders: newNames[shader]("shader"), samplers: newNames[sampler.State]("sampler"),
		structs: newNames[structDecl]("struct"), declared: newNames[pipelineDecl]("pipeline"),
	}
}

// parse reads a script, and the files that it names, which are relative to its path.
func parse(path string, data []byte) (*script, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p := newParser(path, string(text))
	p.header()
	for p.seek() {
		p.statement(p.take())
		p.endLine()
	}
	for _, d := range p.pipelines {
		p.checkAttachments(d)
	}
	return &p.script, p.err
}

func (p *parser) header() {
	switch {
	case strings.Contains(p.rest, "\r") && !strings.Contains(p.rest, "\n"):
		p.fail("the lines end in CR alone; save the file with LF or CRLF")
	case strings.HasPrefix(strings.TrimSpace(p.rest), "#!amber"):
	case strings.Contains(p.rest, "[test]"):
		p.check(unsupported.Feature("the older VkScript syntax"))
	default:
		p.fail("not AmberScript: the first line must be #!amber")
	}
}

func (p *parser) statement(keyword string) {
	switch keyword {
	case "DEVICE_FEATURE", "DEVICE_PROPERTY", "DEVICE_EXTENSION", "INSTANCE_EXTENSION":
		p.word("a name") // what counts is what the script goes on to use
	case "SET":
		p.expect("ENGINE_DATA")
		p.expect("fence_timeout_ms")
		p.uint32()
	case "VIRTUAL_FILE":
		name := filepath.Clean(p.word("a path"))
		if _, exists := p.virtualFiles[name]; exists {
			p.fail("there is already a virtual file called %s", name)
		}
		p.virtualFiles[name] = []byte(p.text())
	case "SHADER":
		p.shader()
	case "STRUCT":
		p.structure()
	case "BUFFER":
		p.buffer()
	case "IMAGE":
		p.image()
	case "SAMPLER":
		p.sampler()
	case "PIPELINE":
		p.pipeline()
	case "DERIVE_PIPELINE":
		p.derivedPipeline()
	case "ACCELERATION_STRUCTURE":
		p.check(unsupported.Feature("ray tracing"))
	case "REPEAT":
		p.commands = append(p.commands, command{p.line, p.repeat()})
	default:
		p.commands = append(p.commands, p.command(keyword))
	}
}

// readFile reads a regular file of a bounded size.
func readFile(path string, limit int64) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a regular file", path)
	case info.Size() > limit:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", path, limit>>20)
	}
	return os.ReadFile(path)
}

// filePath takes a path that is relative to the script.
func (p *parser) filePath() string {
	name := filepath.FromSlash(p.word("a path"))
	if folder, _ := filepath.Split(p.path); folder != "" && !filepath.IsAbs(name) {
		name = within(folder, name)
	}
	p.files = append(p.files, name)
	return name
}

func (p *parser) readFile(path string, limit int64) []byte {
	data, err := readFile(path, limit)
	p.check(err)
	p.reserve(int64(len(data)))
	return data
}

// reserve reports whether the script may hold that many more bytes.
func (p *parser) reserve(size int64) bool {
	p.memory += size
	if p.memory > MaxMemory {
		p.fail("the script's buffers and files are past the limit of %d MiB", MaxMemory>>20)
	}
	return p.err == nil
}

// keyword is oneOf, but returns the word.
func (p *parser) keyword(list string) string { return strings.Fields(list)[p.oneOf(list)] }

const shaderKinds = "vertex fragment compute multi geometry tessellation_evaluation tessellation_control " +
	"ray_generation any_hit closest_hit miss intersection callable"

func (p *parser) shader() {
	s := &shader{kind: p.keyword(shaderKinds), path: p.path, line: p.line}
	s.name = p.shaders.declare(p.scanner, s)
	s.format = p.keyword("GLSL HLSL SPIRV-ASM SPIRV-HEX SPIRV-BIN OPENCL-C PASSTHROUGH")
	if p.accept("TARGET_ENV") {
		s.targetEnv = p.word("a target environment")
		_, err := frontend.TargetVersion(s.targetEnv)
		p.check(err)
	}
	switch {
	case s.format == "PASSTHROUGH":
		s.format, s.source = "SPIRV-ASM", []byte(passthrough)
		if s.kind != "vertex" {
			p.fail("only a vertex shader can be PASSTHROUGH")
		}
	case p.accept("FILE"):
		s.path = p.filePath()
		s.source = p.readFile(s.path, maxFileSize)
	case p.accept("VIRTUAL_FILE"):
		var exists bool
		name := filepath.Clean(p.word("a path"))
		s.source, exists = p.virtualFiles[name]
		if !exists {
			p.fail("there is no virtual file called %s", name)
		}
		s.path = filepath.Join(filepath.Dir(p.path), name)
	default:
		s.offset = p.line
		s.source = []byte(p.text())
	}
	if s.format == "SPIRV-HEX" {
		s.format, s.source = "SPIRV-BIN", p.hexBytes(string(s.source))
	}
}

func (p *parser) hexBytes(text string) (data []byte) {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r == ',' }) {
		value, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(word), "0x"), 16, 8)
		if err != nil {
			p.expected("a byte in hexadecimal", word)
		}
		data = append(data, byte(value))
	}
	return data
}

const passthrough = `OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint Vertex %main "main" %position %gl_Position
OpDecorate %position Location 0
OpDecorate %gl_Position BuiltIn Position
%void = OpTypeVoid
%procedure = OpTypeFunction %void
%float = OpTypeFloat 32
%vec4 = OpTypeVector %float 4
%input = OpTypePointer Input %vec4
%output = OpTypePointer Output %vec4
%position = OpVariable %input Input
%gl_Position = OpVariable %output Output
%main = OpFunction %void None %procedure
%1 = OpLabel
%2 = OpLoad %vec4 %position
OpStore %gl_Position %2
OpReturn
OpFunctionEnd
`

func (p *parser) compareOp() sampler.Compare { return sampler.Compare(p.oneOf(CompareOps)) }

func (p *parser) filter() sampler.Filter { return sampler.Filter(p.oneOf(Filters)) }

func (p *parser) addressMode() sampler.Wrap {
	if p.accept("mirrored_clamp_to_edge") { // the manual's spelling
		return sampler.MirrorClampToEdge
	}
	return sampler.Wrap(p.oneOf(AddressModes))
}

func (p *parser) sampler() {
	s := &sampler.State{
		Mag: sampler.Nearest, Min: sampler.Nearest, Mip: sampler.Nearest, Compare: sampler.Never,
		MaxLOD: 1, HasMaxLOD: true,
	}
	p.samplers.declare(p.scanner, s)
	for p.more() {
		word := p.take()
		switch word {
		case "MAG_FILTER":
			s.Mag = p.filter()
		case "MIN_FILTER":
			s.Min = p.filter()
		case "MIP_FILTER":
			s.Mip = p.filter()
		case "ADDRESS_MODE_U":
			s.WrapU = p.addressMode()
		case "ADDRESS_MODE_V":
			s.WrapV = p.addressMode()
		case "ADDRESS_MODE_W":
			s.WrapW = p.addressMode()
		case "BORDER_COLOR":
			index := p.oneOf("float_transparent_black int_transparent_black float_opaque_black int_opaque_black " +
				"float_opaque_white int_opaque_white")
			s.Border = [...]sampler.Color{{}, {0, 0, 0, 1}, {1, 1, 1, 1}}[index/2]
		case "MIN_LOD":
			s.MinLOD = p.float()
		case "MAX_LOD":
			s.MaxLOD = p.float()
		case "NORMALIZED_COORDS":
			s.Unnormalized = false
		case "UNNORMALIZED_COORDS":
			s.Unnormalized, s.MinLOD, s.MaxLOD = true, 0, 0
		case "COMPARE":
			p.onOff() // the shader's instruction decides
		case "COMPARE_OP":
			s.Compare = p.compareOp()
		default:
			p.samplerExtension(s, word)
		}
	}
	p.check(s.Validate())
}
