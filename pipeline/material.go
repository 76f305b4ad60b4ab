package pipeline

import (
	"fmt"
	"path/filepath"
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/spvrun/spvrun/internal/load/mesh"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/texture"
)

// A Material describes a surface as glTF's metallic-roughness model does. Its colours are linear,
// and each texture multiplies the values of the same name.
type Material struct {
	Name                           string
	BaseColor                      mgl32.Vec4
	Metallic, Roughness            float32
	Emissive                       mgl32.Vec3
	NormalScale, OcclusionStrength float32
	// Transmission is the share of light that passes through, as through glass.
	Transmission       float32
	AlphaMode          AlphaMode
	AlphaCutoff        float32
	DoubleSided, Unlit bool
	// A texture is nil if the material has none. Roughness is in green, metalness in blue and occlusion in red.
	BaseColorTexture, MetallicRoughnessTexture, NormalTexture, OcclusionTexture, EmissiveTexture *MaterialTexture
}

// AlphaMode says what the alpha of a material's base colour means.
type AlphaMode = mesh.AlphaMode

// The alpha modes. Under AlphaMask, nothing is drawn where alpha is below the cutoff.
const (
	AlphaOpaque = mesh.Opaque
	AlphaMask   = mesh.Mask
	AlphaBlend  = mesh.Blend
)

// A MaterialTexture is an image, and how a material samples it.
type MaterialTexture struct {
	// Name is the image's path from the model's folder, or its number in the model.
	Name    string
	Sampler sampler.State
	// UVSet is the number of the texture coordinates, and UVTransform maps (u, v, 1) to the place in the image.
	UVSet       int
	UVTransform mgl32.Mat3
	// Load decodes the image, once, with mip levels. Base and emissive colours are sRGB.
	// An OBJ file's images are turned over, so that its texture coordinates can be used as they are.
	Load func() (*texture.Texture, error)
}

// textures returns the material's textures, in the order of their roles.
func (m *Material) textures() [mesh.TextureRoles]*MaterialTexture {
	return [...]*MaterialTexture{
		m.BaseColorTexture, m.MetallicRoughnessTexture, m.NormalTexture, m.OcclusionTexture, m.EmissiveTexture,
	}
}

func (m *Material) isSeeThrough() bool { return m.AlphaMode == AlphaBlend || m.Transmission > 0 }

// An imageLoader lets a model's materials share their decoded images.
type imageLoader struct {
	model    string // its path
	bottomUp bool
	loads    map[imageKey]imageLoad
	files    []string
}

type imageKey struct {
	image   *mesh.Image
	isColor bool
}

type imageLoad = func() (*texture.Texture, error)

func (l *imageLoader) material(m mesh.Material) *Material {
	return &Material{
		Name: m.Name, BaseColor: m.BaseColor, Metallic: m.Metallic, Roughness: m.Roughness, Emissive: m.Emissive,
		NormalScale: m.NormalScale, OcclusionStrength: m.OcclusionStrength, Transmission: m.Transmission,
		AlphaMode: m.AlphaMode, AlphaCutoff: m.AlphaCutoff, DoubleSided: m.DoubleSided, Unlit: m.Unlit,
		BaseColorTexture:         l.texture(&m, mesh.BaseColorTexture),
		MetallicRoughnessTexture: l.texture(&m, mesh.MetallicRoughnessTexture),
		NormalTexture:            l.texture(&m, mesh.NormalTexture),
		OcclusionTexture:         l.texture(&m, mesh.OcclusionTexture),
		EmissiveTexture:          l.texture(&m, mesh.EmissiveTexture),
	}
}

func (l *imageLoader) texture(m *mesh.Material, role mesh.TextureRole) *MaterialTexture {
	t := m.Textures[role]
	if t == nil {
		return nil
	}
	key := imageKey{t.Image, role.IsColor()}
	if l.loads[key] == nil {
		l.loads[key] = sync.OnceValues(func() (*texture.Texture, error) { return l.load(key) })
		if t.Image.Path != "" {
			l.files = append(l.files, l.pathOf(t.Image))
		}
	}
	return &MaterialTexture{t.Image.Name, samplerOf(t.Sampler), t.TexCoord, t.Transform, l.loads[key]}
}

func (l *imageLoader) pathOf(image *mesh.Image) string {
	return filepath.Join(filepath.Dir(l.model), filepath.FromSlash(image.Path))
}

func (l *imageLoader) load(key imageKey) (*texture.Texture, error) {
	options := texture.Options{Color: texture.Linear, Mips: true, Flip: l.bottomUp}
	if !key.isColor {
		return l.decode(key.image, options)
	}
	options.Color = texture.SRGB
	t, err := l.decode(key.image, options)
	if err != nil { // floats cannot be read as sRGB, and need not be
		options.Color = texture.AsStored
		return l.decode(key.image, options)
	}
	return t, nil
}

func (l *imageLoader) decode(image *mesh.Image, options texture.Options) (*texture.Texture, error) {
	if image.Path != "" {
		return texture.Load(l.pathOf(image), options)
	}
	var t *texture.Texture
	data, err := image.Read()
	if err == nil {
		t, err = texture.Decode(data, options)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %s: %w", l.model, image.Name, err)
	}
	return t, nil
}

func samplerOf(gl mesh.Sampler) sampler.State {
	wraps := map[int]sampler.Wrap{mesh.ClampToEdge: sampler.ClampToEdge, mesh.MirroredRepeat: sampler.MirroredRepeat}
	s := sampler.State{WrapU: wraps[gl.WrapS], WrapV: wraps[gl.WrapT]}
	if gl.MagFilter == mesh.Nearest {
		s.Mag = sampler.Nearest
	}
	switch gl.MinFilter {
	case mesh.Nearest, mesh.NearestMipmapNearest:
		s.Min, s.Mip = sampler.Nearest, sampler.Nearest
	case mesh.Linear, mesh.LinearMipmapNearest:
		s.Mip = sampler.Nearest
	case mesh.NearestMipmapLinear:
		s.Min = sampler.Nearest
	}
	if gl.MinFilter == mesh.Nearest || gl.MinFilter == mesh.Linear { // Vulkan's way to ask for the first level only
		s.MaxLOD, s.HasMaxLOD = 0.25, true
	}
	return s
}
