package extract

import (
	"fmt"
	"math"
	"strings"

	"github.com/spvrun/spvrun/internal/image/formats"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/internal/tool/amber"
	"github.com/spvrun/spvrun/sampler"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/texture"
)

// A picture is an IMAGE.
type picture struct {
	name      string
	image     *layout.Image
	isWritten bool
}

// An imageKey is the same for views that one IMAGE can stand for, such as an attachment that is also an input.
type imageKey struct {
	start  uintptr
	format uint32
	shape  layout.Shape
}

// picture returns the name of a view's IMAGE, and declares it if it is new.
func (s *script) picture(name string, image *layout.Image, isWritten bool) string {
	image = image.WithoutSwizzle()
	key := imageKey{startOf(image.Level(0)), image.Layout().Number, image.Shape()}
	if key.shape.Type == layout.Type2DArray && key.shape.Layers == 1 {
		key.shape.Type = layout.Type2D
	}
	p := s.images[key]
	if p == nil {
		p = &picture{name: name, image: image}
		s.images[key] = p
		s.pictures = append(s.pictures, p)
		s.declareImage(name, image)
	}
	p.isWritten = p.isWritten || isWritten
	return p.name
}

func (s *script) declareImage(name string, image *layout.Image) {
	parts, err := (*texture.Texture)(image).Encode(name + ".ktx2")
	s.check(err)
	samples := ""
	if count := image.Shape().Samples; count > 1 {
		samples = fmt.Sprint(" SAMPLES ", count)
	}
	s.declarations.line("IMAGE %s FILE %s%s", name, s.addFile(name+".ktx2", parts...), samples)
}

// firstLevel returns all that a pass or a storage image sees of a view: one level.
func (s *script) firstLevel(image *layout.Image) *layout.Image {
	level, err := image.Sub(0, layout.Range{Count: 1}, layout.Range{})
	if err != nil {
		s.check(err)
		return image
	}
	return level
}

func (s *script) bindImage(r *resource) {
	image := s.Images(r.View)
	switch {
	case r.View.Key.Converts():
		s.refuse("the Y'CbCr conversion at %s", r.slot())
		return
	case image == nil: // Vulkan lets a descriptor outlive its view, if no invocation reaches it
		s.pipeline.line("BIND NULL %s # its view has been destroyed", r.slot())
		return
	}
	// A compressed image is written as the texels that shaders read.
	image = image.Decoded()
	var role, options string
	switch {
	case r.kind == spirv.StorageImage:
		role, image = "storage_image", s.firstLevel(image)
	case r.kind == spirv.InputAttachment:
		role, image = "input_attachment", s.firstLevel(image)
	case image.MinLOD() > 0:
		s.refuse("the minimum level of detail of the view at %s", r.slot())
	case r.Sampler != nil:
		role = "combined_image_sampler SAMPLER " + s.sampler(r.Sampler.State)
	default:
		role = "sampled_image"
	}
	if image.Layout().Aspects() == formats.StencilAspect {
		options = " ASPECT stencil"
	}
	if image.Swizzle() != layout.Identity { // KTX 2 has swizzles too, but not for depth
		options += " SWIZZLE " + image.Swizzle().String()
	}
	s.pipeline.line("BIND BUFFER %s AS %s %s%s", s.picture(r.name(), image, r.isWritten), role, r.slot(), options)
}

// sampler returns the name of a SAMPLER, and declares it if it is new.
func (s *script) sampler(state sampler.State) string {
	if name, isKnown := s.samplers[state]; isKnown {
		return name
	}
	name := fmt.Sprint("sampler", len(s.samplers))
	s.samplers[state] = name
	maxLOD := state.MaxLOD
	if !state.HasMaxLOD {
		maxLOD = math.MaxFloat32
	}
	filter := func(f sampler.Filter) string { return amber.Word(amber.Filters, f) }
	wrap := func(w sampler.Wrap) string { return amber.Word(amber.AddressModes, w) }
	var t text
	t.line("MAG_FILTER %s MIN_FILTER %s MIP_FILTER %s", filter(state.Mag), filter(state.Min), filter(state.Mip))
	t.line("ADDRESS_MODE_U %s ADDRESS_MODE_V %s ADDRESS_MODE_W %s",
		wrap(state.WrapU), wrap(state.WrapV), wrap(state.WrapW))
	t.lineIf(state.Unnormalized, "UNNORMALIZED_COORDS")
	t.line("MIN_LOD %v MAX_LOD %v COMPARE_OP %s", state.MinLOD, maxLOD, amber.Word(amber.CompareOps, state.Compare))
	t.lineIf(state.Bias != 0, "LOD_BIAS %v", state.Bias)
	t.lineIf(state.Anisotropy != 0, "MAX_ANISOTROPY %v", state.Anisotropy)
	t.lineIf(state.Reduction != sampler.WeightedAverage, "REDUCTION %s", amber.Word(amber.Reductions, state.Reduction))
	t.lineIf(state.SeparateFaces, "SEPARATE_FACES on")
	t.lineIf(state.Border != sampler.Color{}, "FLOAT_BORDER %s", four(state.Border))
	t.lineIf(state.IntegerBorder != [4]int32{}, "INT_BORDER %s", four(state.IntegerBorder))
	s.declarations.line("SAMPLER %s %s", name, strings.Join(t.lines, " \\\n  "))
	return name
}

func four[T float32 | int32](v [4]T) string { return fmt.Sprint(v[0], v[1], v[2], v[3]) }
