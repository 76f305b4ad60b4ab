package state

import "github.com/spvrun/spvrun/texture"

// Target is what a pass draws into. To draw into a level, layer or cube face, attach a view of it: a pass
// uses the first level of each texture, and its layers from the first.
type Target struct {
	// Width and Height are those of the smallest attachment, if zero.
	Width, Height int
	// Layers is how many layers the pass clears and draws into; the Layer built-in picks one for each primitive.
	// Zero means one or, if a shader of the pass writes that built-in, as many as the attachments have.
	Layers int
	// Views, if not zero, makes each draw once for each of its bits: into that layer, with that ViewIndex.
	Views uint32
	// Samples is 1, 2, 4 or 8. Zero means that of the attachments. A texture with one sample may be attached
	// to a pass of more: the pass then keeps the samples to itself, and resolves them into the texture.
	Samples int
	// Colors has the attachment for each output location. One with no texture is unused.
	Colors       []ColorAttachment
	DepthStencil DepthAttachment
}

// ColorAttachment is one colour image of a pass.
type ColorAttachment struct {
	Texture *texture.Texture
	// Resolve, if set, gets the mean of each pixel's samples, or sample 0 of an integer format.
	Resolve *texture.Texture
	// Load starts from what Texture holds. Otherwise the pass starts by clearing it.
	Load bool
	// Clear is red, green, blue and alpha as a shader would write them: linear for an sRGB format,
	// and whole numbers for an integer one.
	Clear [4]float64
}

// DepthAttachment is the depth and stencil image of a pass. It is unused if it has no texture and no format.
type DepthAttachment struct {
	Texture *texture.Texture
	// Format, with no Texture, makes an attachment that lasts for the pass alone, which is quicker.
	Format texture.Format
	// Resolve, if set, gets sample 0 of each pixel.
	Resolve *texture.Texture
	// LoadDepth and LoadStencil start from what Texture holds. Otherwise the pass starts by clearing it.
	LoadDepth, LoadStencil bool
	ClearDepth             float32
	ClearStencil           uint8
}
