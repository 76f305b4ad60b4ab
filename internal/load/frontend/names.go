package frontend

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// renamedSuffix makes a name the author's own. It is taken off again in messages and in debug information.
const renamedSuffix = "_spvrun"

// keywords matches the words that Vulkan's GLSL or one of its extensions reserves, and some GLSL ES does not.
var keywords = regexp.MustCompile(`^(` +
	`buffer|shared|coherent|volatile|restrict|readonly|writeonly|atomic_uint|precise|patch|sample|subroutine|` +
	`noperspective|smooth|flat|centroid|layout|resource|filter|common|partition|active|nonprivate|row_major|packed|` +
	`\w+coherent|nontemporal|demote|terminate\w+|spirv_\w+|double|uint|uvec[234]|d(vec|mat)[234](x[234])?|` +
	`(u?int|float|bfloat)\w*_t|[iuf](8|16|32|64)(vec|mat|image|sampler|texture|subpass)\w*|` +
	`[iu]?(sampler|texture|image)([123]D|Cube|Buffer|External)\w*|sampler|samplerShadow|[iu]?subpassInput\w*|` +
	`\w+(EXT|NV|KHR|ARB|AMD|QCOM|ARM|INTEL|OES))$`)

// formerNames are what older GLSL ES and older Shadertoys call things.
var formerNames = map[string]string{
	"texture2D": "texture", "texture3D": "texture", "textureCube": "texture", "texture2DProj": "textureProj",
	"texture2DLod": "textureLod", "textureCubeLod": "textureLod", "texture2DProjLod": "textureProjLod",
	"texture2DLodEXT": "textureLod", "textureCubeLodEXT": "textureLod",
	"texture2DGradEXT": "textureGrad", "textureCubeGradEXT": "textureGrad",
	"gl_FragDepthEXT": "gl_FragDepth", "gl_FragColor": "spvrunFragColor", "gl_FragCoord": "spvrunCoord",
}

// A webGL rewrites the files of a source from a dialect.
type webGL struct {
	*job
	declared map[string]bool // the names that the author seems to have chosen
	macros   map[string]tokens
	structs  map[string]bool
	renamed  map[string]bool
	isTyped  [4]bool        // by channel: its type is settled
	binding  int            // the last one given to a uniform
	outputs  map[string]int // the locations given to outputs
}

func newWebGL(j *job) *webGL {
	w := &webGL{
		job: j, declared: map[string]bool{}, macros: map[string]tokens{},
		structs: map[string]bool{}, renamed: map[string]bool{},
	}
	for i, kind := range j.Toy.Channels {
		w.isTyped[i] = kind != 0
	}
	for _, f := range j.source.files {
		w.noteNames(f.tokens.code(), false)
		for _, line := range f.tokens.directives() {
			if line.at(1) == "define" && len(line) > 2 {
				w.macros[line.at(2)] = line[3:]
				w.noteNames(line[3:], true)
			}
		}
	}
	for _, f := range j.source.files {
		for _, t := range f.tokens {
			_, isMacro := w.macros[t.text]
			isOurs := t.text == ShadertoyBlock || t.text == "shadertoyColor" ||
				t.text == "main" && j.dialect == Shadertoy
			isTaken := isMacro && formerNames[t.text] == "" || w.declared[t.text]
			if isOurs || isTaken && !w.renamed[t.text] && len(t.text) > 3 && keywords.MatchString(t.text) {
				w.renamed[t.text] = true
			}
		}
	}
	return w
}

// noteNames finds the words that stand where only a name of the author's can: after a type, or as an operand.
func (w *webGL) noteNames(code tokens, inMacro bool) {
	for i, t := range code {
		before, after := code.at(i-1), code.at(i+1)
		if before == "struct" {
			w.structs[t.text] = true
		}
		followsType := isIdentifier(before) && before != "return" && before != "else"
		switch {
		case !isIdentifier(t.text), isIdentifier(after), inMacro && after == "":
		case after != "(" && after != "[", followsType && t.text != "layout":
			w.declared[t.text] = true
		}
	}
}

var (
	quotedName = regexp.MustCompile(`'([A-Za-z_]\w*)' ?:`)
	// badOverload is the one clash of names whose message gives only a line.
	badOverload = regexp.MustCompile(`(?m)^(?:ERROR: )?(.*):(\d+): .*overloaded functions must`)
)

// namesIn returns the names that a compiler's messages are about.
func (w *webGL) namesIn(log string) (names []string) {
	for _, match := range quotedName.FindAllStringSubmatch(log, -1) {
		names = append(names, match[1])
	}
	for _, match := range badOverload.FindAllStringSubmatch(log, -1) {
		line, _ := strconv.Atoi(match[2]) // it is digits
		for _, f := range w.source.files {
			if f.path == match[1] {
				names = append(names, f.functionsNear(line)...)
			}
		}
	}
	return names
}

// functionsNear returns the functions that are declared on a line, or else the last one before it.
func (f *file) functionsNear(line int) (names []string) {
	var last string
	for i, counted, at := 1, 0, 1; i < len(f.tokens) && at <= line; i++ {
		t := f.tokens[i]
		at += strings.Count(f.text[counted:t.start], "\n")
		counted = t.start
		if f.tokens.at(i+1) != "(" || !plainType.MatchString(f.tokens.at(i-1)) && f.tokens.at(i-1) != "void" {
			continue
		}
		if at == line {
			names = append(names, t.text)
		} else if at < line {
			last = t.text
		}
	}
	if names == nil {
		return []string{last}
	}
	return names
}

// rename reports whether a name is one that can be changed, and has not been.
func (w *webGL) rename(name string) bool {
	isHosts := name == "main" || name == "mainImage" || name == "mainCubemap" || strings.HasPrefix(name, "gl_") ||
		w.dialect == Shadertoy && isToyInput(name)
	if !w.declared[name] || w.renamed[name] || isHosts || !isFunctionOrVariable(name) {
		return false
	}
	w.renamed[name] = true
	return true
}

var swizzle = regexp.MustCompile(`^([xyzw]{1,4}|[rgba]{1,4}|[stpq]{1,4})$`)

// isFunctionOrVariable rules out the words that messages quote for other reasons.
func isFunctionOrVariable(name string) bool {
	others := strings.Fields(`return break continue discard else do void true false length default
		lowp mediump highp const in out inout`)
	return !slices.Contains(others, name) && !swizzle.MatchString(name) && !plainType.MatchString(name)
}

func isToyInput(name string) bool {
	isChannel := len(name) == len("iChannel0") && strings.HasPrefix(name, "iChannel")
	return isChannel || name[0] == 'i' && tokenize(shadertoyInputs, GLSL).has(name) && name != "int"
}

// texts returns the copies of the source's files.
func (w *webGL) texts() (texts []string, err error) {
	w.binding, w.outputs = targetBinding, map[string]int{}
	for _, f := range w.source.files {
		edits, err := w.globalEdits(f.tokens.code())
		if err != nil {
			return nil, err
		}
		edits = slices.Concat(edits, directiveEdits(f.tokens), w.zeroingEdits(f.tokens), w.nameEdits(f.tokens))
		texts = append(texts, w.source.copyOf(f, edits))
	}
	before, after := w.surroundings()
	texts[0] = before + texts[0] + "\n" + after
	return texts, nil
}

// directiveEdits drops the version, and the extensions of WebGL, all of which are built in here.
func directiveEdits(list tokens) (edits []edit) {
	builtIn := []string{
		"GL_OES_standard_derivatives", "GL_EXT_shader_texture_lod", "GL_EXT_frag_depth", "GL_OES_texture_3D",
	}
	for _, line := range list.directives() {
		if line.at(1) == "version" || line.at(1) == "extension" && slices.Contains(builtIn, line.at(2)) {
			edits = append(edits, line.replacing(""))
		}
	}
	return edits
}

func (w *webGL) nameEdits(list tokens) (edits []edit) {
	const formerTime = "iGlobalTime"
	_, isMacro := w.macros[formerTime]
	hasFormerTime := w.dialect == Shadertoy && !isMacro && !w.source.Mentions("float", formerTime)
	for i, t := range list {
		name := formerNames[t.text]
		switch {
		case i > 0 && list[i-1].startsDirective(): // the name of a directive
		case list.matches(i, "gl_FragData", "[", "0", "]"):
			edits = append(edits, list[i:i+4].replacing("spvrunFragColor"))
		case w.renamed[t.text]:
			edits = append(edits, edit{t.start, t.end(), t.text + renamedSuffix})
		case name != "":
			edits = append(edits, edit{t.start, t.end(), name})
		case t.text == formerTime && hasFormerTime:
			edits = append(edits, edit{t.start, t.end(), "iTime"})
		}
	}
	return edits
}
