package marshal

import (
	"encoding/binary"
	"math"

	"github.com/spvrun/spvrun/spirv"
	"github.com/x448/float16"
)

// FromLocations gathers a stage's input or output from the words of its locations, in the [Tight] layout.
func FromLocations(v spirv.Varying, words func(location int) [4]uint32) (Place, []byte) {
	var data []byte
	location := v.Location
	var gather func(p Place)
	gather = func(p Place) {
		if !p.isScalar() && p.Type.Kind != spirv.Vector {
			for i := range p.count(0) {
				gather(p.part(i))
			}
			return
		}
		t := p.Type.Scalar()
		for i := range p.scalars() * max(1, t.Width/32) {
			word := words(location + (v.Component+i)/4)[(v.Component+i)%4]
			if t.Kind == spirv.Float && t.Width == 16 {
				word = uint32(float16.Fromfloat32(math.Float32frombits(word)).Bits())
			}
			data = binary.LittleEndian.AppendUint32(data, word)[:len(data)+min(scalarSize(t), 4)]
		}
		location += p.Type.Locations()
	}
	root := Root(Tight(v.Type))
	gather(root)
	return root, data
}
