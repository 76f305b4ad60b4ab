package mesh

// A Part is a run of one index list that has one material: a glTF primitive, or what follows an OBJ usemtl.
type Part struct {
	Corners      int // 3, 2 or 1: which list it is in
	First, Count int // in indices
	Material     int // in Mesh.Materials, or -1
}

// A Material describes a surface as glTF's metallic-roughness model does. Its colours are linear.
type Material struct {
	Name                string
	BaseColor           [4]float32
	Metallic, Roughness float32
	Emissive            [3]float32
	NormalScale         float32
	OcclusionStrength   float32
	Transmission        float32 // the share of light that passes through, as through glass
	AlphaMode           AlphaMode
	AlphaCutoff         float32
	DoubleSided, Unlit  bool
	Textures            [TextureRoles]*Texture // nil where there is none
}

// DefaultMaterial is for what has no material: matte light grey, seen from both sides.
func DefaultMaterial() Material {
	return Material{
		BaseColor: [4]float32{0.8, 0.8, 0.8, 1}, Roughness: 0.6,
		NormalScale: 1, OcclusionStrength: 1, AlphaCutoff: 0.5, DoubleSided: true,
	}
}

// AlphaMode says what the alpha of a material's base colour means.
type AlphaMode int

// The alpha modes of glTF.
const (
	Opaque AlphaMode = iota
	Mask             // nothing is drawn below the cutoff
	Blend
)

func (m AlphaMode) String() string { return [...]string{"opaque", "mask", "blend"}[m] }

// A TextureRole says which of a material's values a texture multiplies.
type TextureRole int

// The textures of a material. Roughness is green and metalness is blue; occlusion is red.
const (
	BaseColorTexture TextureRole = iota
	MetallicRoughnessTexture
	NormalTexture
	OcclusionTexture
	EmissiveTexture
	TextureRoles
)

func (r TextureRole) String() string {
	return [...]string{"baseColor", "metallicRoughness", "normal", "occlusion", "emissive"}[r]
}

// IsColor reports whether the texture is sRGB-encoded.
func (r TextureRole) IsColor() bool { return r == BaseColorTexture || r == EmissiveTexture }

// A Texture is an image, and how a material samples it.
type Texture struct {
	Image    *Image
	TexCoord int // the set of texture coordinates
	// Transform maps (u, v, 1) to the place in the image, by columns.
	Transform [9]float32
	Sampler   Sampler
}

var noTransform = [9]float32{1, 0, 0, 0, 1, 0, 0, 0, 1}

// A Sampler holds OpenGL's numbers for filters and wrapping, as glTF does. Zero leaves the choice open.
type Sampler struct{ MagFilter, MinFilter, WrapS, WrapT int }

// An Image is a file that has not been read, or the contents of one that the model holds.
type Image struct {
	Name string
	// Path is relative to the model's folder, with slashes. If it is empty, Read gives the contents.
	Path string
	Read func() ([]byte, error)
}

// OpenGL's numbers for what a Sampler may hold. The others mean trilinear filtering and repeating.
const (
	Nearest              = 9728
	Linear               = 9729
	NearestMipmapNearest = 9984
	LinearMipmapNearest  = 9985
	NearestMipmapLinear  = 9986
	ClampToEdge          = 33071
	MirroredRepeat       = 33648
)
