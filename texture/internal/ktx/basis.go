package ktx

import (
	"errors"
	"fmt"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/texture/internal/basis"
	"github.com/spvrun/spvrun/texture/internal/payload"
)

// Offsets into a data format descriptor, and values found there.
const (
	dfdModel       = 12
	dfdTransfer    = 14
	dfdSamples     = 28
	dfdSampleBytes = 16

	modelETC1S    = 163
	modelUASTC    = 166
	modelUASTCHDR = 167
	transferSRGB  = 2
)

// basisFormat reads the descriptor of a file that has no VkFormat.
func basisFormat(dfd []byte, scheme uint32) (payload.Format, error) {
	if len(dfd) < dfdSamples+dfdSampleBytes {
		return payload.Format{}, errors.New("there is no VkFormat, and the data format descriptor has no samples")
	}
	srgb, kind, uastc := dfd[dfdTransfer] == transferSRGB, "UNORM", basis.UASTC
	if srgb {
		kind, uastc = "SRGB", basis.UASTCSRGB
	}
	model := dfd[dfdModel]
	switch {
	case model == modelETC1S && scheme == schemeBasisLZ:
		format, err := payload.Named("R8G8B8A8_" + kind)
		format.Name = "ETC1S_" + kind
		return format, err
	case model == modelUASTC && scheme != schemeBasisLZ:
		return payload.Blocks("UASTC_"+kind, uastc, srgb), nil
	case model == modelUASTCHDR:
		return payload.Format{}, unsupported.Feature("UASTC HDR with no VkFormat")
	default:
		return payload.Format{}, unsupported.Feature(
			"colour model %d with no VkFormat and supercompression scheme %d", model, scheme)
	}
}

func decodeETC1S(f *payload.File, levels [][]byte, global []byte, video bool) ([][]byte, error) {
	images := 0
	for level := range levels {
		_, _, d := f.Shape.Size(level)
		images += d * f.Shape.Layers
	}
	decoder, err := basis.NewETC1S(global, images, video)
	if err != nil {
		return nil, err
	}
	decoded, image := make([][]byte, len(levels)), 0
	for level, data := range levels {
		w, h, d := f.Shape.Size(level)
		decoded[level] = layout.Alloc(f.LayerBytes(level) * f.Shape.Layers)
		for i := range d * f.Shape.Layers {
			if err := decoder.Decode(decoded[level][i*w*h*4:], w*4, data, image, w, h); err != nil {
				return nil, fmt.Errorf("level %d: %w", level, err)
			}
			image++
		}
	}
	return decoded, nil
}
