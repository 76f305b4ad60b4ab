package mesh

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spvrun/spvrun/internal/base/vec"
)

type gltfMaterial struct {
	Name                 string
	PBRMetallicRoughness struct {
		BaseColorFactor                            *[4]float32
		MetallicFactor, RoughnessFactor            *float32
		BaseColorTexture, MetallicRoughnessTexture *textureInfo
	}
	NormalTexture, OcclusionTexture, EmissiveTexture *textureInfo

	EmissiveFactor [3]float32
	AlphaMode      string
	AlphaCutoff    *float32
	DoubleSided    bool
	Extensions     struct {
		Unlit        *struct{}                            `json:"KHR_materials_unlit"`
		Emission     struct{ EmissiveStrength *float32 }  `json:"KHR_materials_emissive_strength"`
		Transmission struct{ TransmissionFactor float32 } `json:"KHR_materials_transmission"`
		Glossy       *struct {
			DiffuseFactor    *[4]float32
			GlossinessFactor *float32
			DiffuseTexture   *textureInfo
		} `json:"KHR_materials_pbrSpecularGlossiness"`
	}
}

type textureInfo struct {
	Index           float64 // some exporters write -1 for none
	TexCoord        integer
	Scale, Strength *float32
	Extensions      struct {
		Transform *textureTransform `json:"KHR_texture_transform"`
	}
}

type textureTransform struct {
	Offset   [2]float64
	Rotation float64
	Scale    *[2]float64
	TexCoord *integer
}

type gltfTexture struct {
	imageSource
	Sampler    *float64
	Extensions struct {
		Basis imageSource `json:"KHR_texture_basisu"`
		WebP  imageSource `json:"EXT_texture_webp"`
		DDS   imageSource `json:"MSFT_texture_dds"`
		AVIF  imageSource `json:"EXT_texture_avif"` // so that loading it is an error, and not a white surface
	}
}

type imageSource struct{ Source *float64 }

type gltfImage struct {
	Name, URI  string
	BufferView *integer

	image *Image // once a material uses it
}

// orElse returns a property's value, or its default.
func orElse[T any](property *T, otherwise T) T {
	if property == nil {
		return otherwise
	}
	return *property
}

// optional follows an index that may be absent, or lead nowhere.
func optional[T any](list []T, i *float64) *T {
	if i == nil || *i < 0 || *i >= float64(len(list)) {
		return nil
	}
	return &list[int(*i)]
}

func (d *document) material(g *gltfMaterial) Material {
	white := [4]float32{1, 1, 1, 1}
	pbr, extensions := &g.PBRMetallicRoughness, &g.Extensions
	m := Material{
		Name:              g.Name,
		BaseColor:         orElse(pbr.BaseColorFactor, white),
		Metallic:          orElse(pbr.MetallicFactor, 1),
		Roughness:         orElse(pbr.RoughnessFactor, 1),
		NormalScale:       orElse(orElse(g.NormalTexture, textureInfo{}).Scale, 1),
		OcclusionStrength: orElse(orElse(g.OcclusionTexture, textureInfo{}).Strength, 1),
		Transmission:      extensions.Transmission.TransmissionFactor,
		AlphaMode:         map[string]AlphaMode{"MASK": Mask, "BLEND": Blend}[g.AlphaMode],
		AlphaCutoff:       orElse(g.AlphaCutoff, 0.5),
		DoubleSided:       g.DoubleSided,
		Unlit:             extensions.Unlit != nil,
	}
	for i, value := range g.EmissiveFactor {
		m.Emissive[i] = value * orElse(extensions.Emission.EmissiveStrength, 1)
	}
	infos := [TextureRoles]*textureInfo{
		pbr.BaseColorTexture, pbr.MetallicRoughnessTexture, g.NormalTexture, g.OcclusionTexture, g.EmissiveTexture,
	}
	// The older model of specular and glossiness is taken as a dielectric, unless the file has a translation.
	glossy := extensions.Glossy
	if glossy != nil && pbr.BaseColorFactor == nil && pbr.BaseColorTexture == nil {
		m.BaseColor = orElse(glossy.DiffuseFactor, white)
		infos[BaseColorTexture] = glossy.DiffuseTexture
		m.Metallic, m.Roughness = 0, 1-orElse(glossy.GlossinessFactor, 1)
	}
	for role, info := range infos {
		if info != nil {
			m.Textures[role] = d.texture(info)
		}
	}
	return m
}

// texture returns nil for a texture that has no image.
func (d *document) texture(info *textureInfo) *Texture {
	g := optional(d.Textures, &info.Index)
	if g == nil {
		return nil
	}
	others := &g.Extensions
	source := cmp.Or(g.Source, others.Basis.Source, others.WebP.Source, others.DDS.Source, others.AVIF.Source)
	image := optional(d.Images, source)
	if image == nil {
		return nil
	}
	if image.image == nil {
		image.image = d.image(image, int(*source))
	}
	t := &Texture{Image: image.image, TexCoord: int(info.TexCoord), Transform: noTransform}
	t.Sampler = orElse(optional(d.Samplers, g.Sampler), Sampler{})
	if transform := info.Extensions.Transform; transform != nil {
		t.TexCoord = int(orElse(transform.TexCoord, info.TexCoord))
		t.Transform = transform.matrix()
	}
	return t
}

// matrix is translation × rotation × scale. The rotation is counter-clockwise in an image, where v runs down.
func (t *textureTransform) matrix() [9]float32 {
	sin, cos := vec.SinCos(t.Rotation)
	scale := orElse(t.Scale, [2]float64{1, 1})
	return [9]float32{
		narrow(cos * scale[0]), narrow(-sin * scale[0]), 0,
		narrow(sin * scale[1]), narrow(cos * scale[1]), 0,
		narrow(t.Offset[0]), narrow(t.Offset[1]), 1,
	}
}

func (d *document) image(g *gltfImage, index int) *Image {
	name := fmt.Sprint("image ", index)
	if g.Name != "" {
		name += fmt.Sprintf(" (%s)", g.Name)
	}
	switch {
	case g.BufferView != nil:
		data, err := d.viewBytes(*g.BufferView)
		return &Image{Name: name, Read: func() ([]byte, error) { return data, err }}
	case g.URI == "" || strings.HasPrefix(g.URI, "data:"):
		return &Image{Name: name, Read: func() ([]byte, error) { return decodeDataURI(g.URI) }}
	}
	return &Image{Name: fileOfURI(g.URI), Path: fileOfURI(g.URI)}
}
