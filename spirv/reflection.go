package spirv

// Stage is a shader stage.
type Stage string

// The stages that can run. Any other is named by its execution model.
const (
	Vertex                 Stage = "vertex"
	TessellationControl    Stage = "tessellation control"
	TessellationEvaluation Stage = "tessellation evaluation"
	Geometry               Stage = "geometry"
	Fragment               Stage = "fragment"
	Compute                Stage = "compute"
)

// DescriptorKind is the kind of resource that a binding takes.
type DescriptorKind string

// The kinds of descriptor.
const (
	UniformBuffer         DescriptorKind = "uniform buffer"
	StorageBuffer         DescriptorKind = "storage buffer"
	SamplerDescriptor     DescriptorKind = "sampler"
	SampledTexture        DescriptorKind = "sampled image"
	CombinedImageSampler  DescriptorKind = "combined image sampler"
	StorageImage          DescriptorKind = "storage image"
	UniformTexelBuffer    DescriptorKind = "uniform texel buffer"
	StorageTexelBuffer    DescriptorKind = "storage texel buffer"
	InputAttachment       DescriptorKind = "input attachment"
	UnsupportedDescriptor DescriptorKind = "unsupported resource"
)

// Reflection describes what an entry point takes and gives.
type Reflection struct {
	Name          string         `json:"name"`
	Stage         Stage          `json:"stage"`
	WorkgroupSize [3]int         `json:"workgroupSize,omitzero"`
	Bindings      []Binding      `json:"bindings,omitempty"` // all of the module's, by set and binding
	PushConstants *Binding       `json:"pushConstants,omitempty"`
	Inputs        []Varying      `json:"inputs,omitempty"`
	Outputs       []Varying      `json:"outputs,omitempty"`
	SpecConstants []SpecConstant `json:"specConstants,omitempty"`
}

// Binding is a variable that the caller supplies. Several may share a set and binding.
type Binding struct {
	Set      uint32         `json:"set"`
	Binding  uint32         `json:"binding"`
	Name     string         `json:"name"`
	Register string         `json:"register,omitempty"` // in HLSL, such as "t0"
	Kind     DescriptorKind `json:"kind,omitempty"`
	Type     *Type          `json:"type"`               // of one descriptor: a block, image, sampled image or sampler
	Arrayed  bool           `json:"arrayed,omitempty"`  // the variable is an array of descriptors
	Count    int            `json:"count"`              // of descriptors; zero for a runtime array
	Used     bool           `json:"used"`               // the entry point or a callee mentions it
	Written  bool           `json:"written,omitempty"`  // a store, atomic or image write may reach it
	Compared bool           `json:"compared,omitempty"` // an image or sampler that takes part in a depth comparison
	Layout   *Layout        `json:"layout,omitempty"`   // of a buffer or the push constants
	Variable *Variable      `json:"-"`
}

// Layout places a value in a buffer.
type Layout struct {
	Name     string    `json:"name,omitempty"` // of a struct's member; "_" and its index if it has none
	Type     *Type     `json:"type"`
	Offset   int       `json:"offset"`             // from the start of the enclosing struct
	Size     int       `json:"size"`               // a runtime array counts as empty
	Stride   int       `json:"stride,omitempty"`   // between an array's elements, or a matrix's columns or rows
	RowMajor bool      `json:"rowMajor,omitempty"` // of a matrix
	Members  []*Layout `json:"members,omitempty"`  // of a struct
	Elem     *Layout   `json:"element,omitempty"`  // of an array
	// IndexedByRows says that m[i] is a row of the matrix in its source, as in HLSL.
	IndexedByRows bool `json:"indexedByRows,omitempty"`
}

// Varying is an input or output of a stage. A block gives one for each member.
type Varying struct {
	Name      string    `json:"name"`
	Type      *Type     `json:"type"`
	BuiltIn   string    `json:"builtIn,omitempty"`
	Semantic  string    `json:"semantic,omitempty"` // in HLSL, such as "TEXCOORD1"
	Location  int       `json:"location"`           // -1 for a built-in
	Component int       `json:"component,omitempty"`
	Index     int       `json:"index,omitempty"` // 1 for a second blend source
	Used      bool      `json:"used"`
	Variable  *Variable `json:"-"`
	Member    int       `json:"-"` // in the variable's struct, or -1
}

// SpecConstant is a constant that can be set when a pipeline is built.
type SpecConstant struct {
	ID      uint32 `json:"id"`
	Name    string `json:"name"`
	Type    *Type  `json:"type"`
	Default string `json:"default"`
}

// MarshalText makes a type appear in JSON as its name.
func (t *Type) MarshalText() ([]byte, error) { return []byte(t.String()), nil }
