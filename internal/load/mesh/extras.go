package mesh

import "slices"

// Extras are the attributes that only some files have. Each is nil, or has an element for each vertex.
type Extras struct {
	Tangents   [][4]float32 // zero where the file has none
	Colors     [][4]float32
	TexCoords1 [][2]float32
	Joints     [][4]uint16
	Weights    [][4]float32
}

// What a vertex has where its file gives nothing.
var (
	NoColor   = [4]float32{1, 1, 1, 1}
	NoWeights = [4]float32{1, 0, 0, 0}
)

// makeRoom allocates, for a mesh of so many vertices, whichever extras a glTF primitive has.
func (e *Extras) makeRoom(a *attributes, vertices int) {
	if a.tangents != nil && e.Tangents == nil {
		e.Tangents = make([][4]float32, vertices)
	}
	if a.colors != nil && e.Colors == nil {
		e.Colors = slices.Repeat([][4]float32{NoColor}, vertices)
	}
	if a.texCoords1 != nil && e.TexCoords1 == nil {
		e.TexCoords1 = make([][2]float32, vertices)
	}
	if a.influences != nil && e.Joints == nil {
		e.Joints = make([][4]uint16, vertices)
		e.Weights = slices.Repeat([][4]float32{NoWeights}, vertices)
	}
}

func (e *Extras) bytes() int {
	return 16*(len(e.Tangents)+len(e.Colors)+len(e.Weights)) + 8*(len(e.TexCoords1)+len(e.Joints))
}

// copyFrom gives a vertex the extras of a primitive's element that no transform changes.
func (e *Extras) copyFrom(vertex int, a *attributes, element int) {
	if a.colors != nil {
		a.colors.read(e.Colors[vertex][:], element)
	}
	switch {
	case a.texCoords1 != nil:
		a.texCoords1.read(e.TexCoords1[vertex][:], element)
	case a.texCoords != nil && e.TexCoords1 != nil:
		a.texCoords.read(e.TexCoords1[vertex][:], element)
	}
	if a.influences != nil {
		a.influences[0].weights.read(e.Weights[vertex][:], element)
		for k := range e.Joints[vertex] {
			joint := a.influences[0].joints.at(element, k)
			if joint >= 0 && joint < 1<<16 {
				e.Joints[vertex][k] = uint16(joint)
			}
		}
	}
}

// JointCount returns the length of a list that every vertex's joints are within.
func (e *Extras) JointCount() int {
	var last uint16
	for _, joints := range e.Joints {
		last = max(last, slices.Max(joints[:]))
	}
	return int(last) + 1
}
