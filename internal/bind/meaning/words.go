package meaning

// The vertex attributes.
const (
	Position  Meaning = "position"
	Normal    Meaning = "normal"
	TexCoord  Meaning = "texCoord"
	TexCoord1 Meaning = "texCoord1"
	Tangent   Meaning = "tangent"
	Bitangent Meaning = "bitangent"
	Color     Meaning = "color"
	Joints    Meaning = "joints"
	Weights   Meaning = "weights"
)

// Attributes are for the inputs of shaders. They know HLSL's semantics too.
var Attributes = newVocabulary(
	"in a i v f att attr attrib vert vertex vs input frag out model object local world gl",
	"in attr attrib os ws ms l w world modelspace worldspace 0",
	map[Meaning]string{
		Position: "pos vertex",
		Normal:   "normals norm nor nrm nml",
		TexCoord: "texcoords texturecoord texturecoords texturecoordinate texturecoordinates multitexcoord tex " +
			"tc uv uvs st",
		TexCoord1: "texcoords1 texcoord2 multitexcoord1 tex1 uv1 uv2 uvb lightmapuv",
		Tangent:   "tangents tan tang",
		Bitangent: "bitangents binormal bitan",
		Color:     "colors colour col",
		Joints:    "joint jointindices jointindex jointids bones boneindices boneids blendindices skinindex",
		Weights:   "weight jointweights boneweights blendweight blendweights skinweight",
	})

// The textures of a material. Metallic and Roughness have that channel of MetallicRoughness in every colour.
const (
	BaseColor         Meaning = "baseColor"
	MetallicRoughness Meaning = "metallicRoughness"
	Metallic          Meaning = "metallic"
	Roughness         Meaning = "roughness"
	Occlusion         Meaning = "occlusion"
	Emissive          Meaning = "emissive"
)

// Textures are for sampled 2D images. Normal is one of them too.
var Textures = newVocabulary(
	"u s t g m sampler samp texture tex map material in",
	"map texture tex sampler image 2d 0 1",
	map[Meaning]string{
		BaseColor:         "basecolour base albedo diffuse color colour main",
		MetallicRoughness: "metalroughness metalrough roughnessmetallic physicaldescriptor orm mr",
		Metallic:          "metalness metal",
		Roughness:         "",
		Normal:            "normals",
		Occlusion:         "ambientocclusion ao",
		Emissive:          "emission",
	})

// The values of a camera and its light. A model's vertices are in world space, so its own matrices are the identity.
const (
	Identity              Meaning = "identity"
	Model                 Meaning = "model"
	InverseModel          Meaning = "inverseModel"
	View                  Meaning = "view"
	Projection            Meaning = "projection"
	ViewProjection        Meaning = "viewProjection"
	InverseView           Meaning = "inverseView"
	InverseProjection     Meaning = "inverseProjection"
	InverseViewProjection Meaning = "inverseViewProjection"
	NormalMatrix          Meaning = "normalMatrix"
	CameraPosition        Meaning = "cameraPosition"
	LightPosition         Meaning = "lightPosition"
	LightViewProjection   Meaning = "lightViewProjection"
)

// The values of a material, beside BaseColor, Metallic, Roughness and Emissive.
const (
	NormalScale       Meaning = "normalScale"
	OcclusionStrength Meaning = "occlusionStrength"
	Transmission      Meaning = "transmission"
	AlphaMode         Meaning = "alphaMode"
	AlphaCutoff       Meaning = "alphaCutoff"
	DoubleSided       Meaning = "doubleSided"
	Unlit             Meaning = "unlit"
)

// UVSet means the number of the texture coordinates with which a texture is sampled.
func UVSet(texture Meaning) Meaning { return texture + "UVSet" }

// UVTransform means the matrix that is applied to them.
func UVTransform(texture Meaning) Meaning { return texture + "UVTransform" }

// MaterialTextures are those that a material holds.
var MaterialTextures = [...]Meaning{BaseColor, MetallicRoughness, Normal, Occlusion, Emissive}

// Matrices are for the members of blocks that are matrices.
var Matrices = newVocabulary("u g m mat matrix", "matrix matrices mat mtx",
	withEachTexture(UVTransform, map[Meaning]string{
		Identity:     "local joint joints bone bones finalbones",
		Model:        "world objecttoworld localtoworld",
		InverseModel: "invmodel worldtoobject",
		View:         "modelview mv worldview worldtoview",
		Projection:   "proj",
		ViewProjection: "viewproj projview vp mvp wvp modelviewprojection modelviewproj worldviewprojection " +
			"worldviewproj",
		InverseView:           "invview viewinverse inversemodelview",
		InverseProjection:     "invproj invprojection projinverse projectioninverse",
		InverseViewProjection: "invviewproj invviewprojection",
		NormalMatrix:          "normal worldinversetranspose",
		LightViewProjection:   "lightspace lightviewproj lightmvp depthmvp shadow",
	}))

// Values are for the members of blocks that are numbers and vectors.
var Values = newVocabulary("u g material", "factor ws world", withEachTexture(UVSet, map[Meaning]string{
	CameraPosition:    "camerapos campos camposition camera eye eyepos eyeposition viewpos viewposition",
	LightPosition:     "lightpos",
	BaseColor:         "basecolour albedo diffusecolor",
	Metallic:          "metalness",
	Roughness:         "",
	Emissive:          "emissivecolor emission",
	NormalScale:       "",
	OcclusionStrength: "",
	Transmission:      "",
	AlphaMode:         "",
	AlphaCutoff:       "alphamaskcutoff",
	DoubleSided:       "",
	Unlit:             "",
}))

func withEachTexture(derive func(Meaning) Meaning, synonyms map[Meaning]string) map[Meaning]string {
	for _, texture := range MaterialTextures {
		synonyms[derive(texture)] = ""
	}
	return synonyms
}
