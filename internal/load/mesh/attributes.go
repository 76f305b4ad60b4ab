package mesh

import (
	"cmp"
	"fmt"
	"strconv"
)

// attributes are the accessors that a primitive's vertices are made from. Absent ones are nil.
type attributes struct {
	positions, normals, texCoords *elements
	targets                       []morphTarget
	influences                    []influence
}

type morphTarget struct{ positions, normals *elements }

// influence binds each vertex to four joints.
type influence struct{ joints, weights *elements }

func (d *document) attributes(p primitive) (a attributes, err error) {
	count := 0
	find := func(accessors map[string]integer, name string, t elementType) *elements {
		i, ok := accessors[name]
		if !ok {
			return nil
		}
		e, failure := d.elements(i, t, count)
		if failure != nil {
			err = cmp.Or(err, fmt.Errorf("%s: %w", name, failure))
		}
		return e
	}
	if a.positions = find(p.Attributes, "POSITION", vec3); err != nil {
		return a, err
	}
	if count = a.positions.count; count > maxVertices {
		return a, errTooManyVertices
	}
	a.normals, a.texCoords = find(p.Attributes, "NORMAL", vec3), find(p.Attributes, "TEXCOORD_0", vec2)
	for _, target := range p.Targets {
		a.targets = append(a.targets, morphTarget{find(target, "POSITION", vec3), find(target, "NORMAL", vec3)})
	}
	for {
		n := strconv.Itoa(len(a.influences))
		joints, weights := find(p.Attributes, "JOINTS_"+n, vec4), find(p.Attributes, "WEIGHTS_"+n, vec4)
		if joints == nil || weights == nil {
			return a, err
		}
		a.influences = append(a.influences, influence{joints, weights})
	}
}

// placement is what a node does to its mesh.
type placement struct {
	world   *transform
	weights []float64   // of the morph targets
	joints  []transform // which take the place of world, if there is a skin
}

// place fills in vertices. Where nothing moves them, they keep the file's values.
func (a *attributes) place(vertices []Vertex, p placement) error {
	skinned := p.joints != nil && a.influences != nil
	moved := skinned || *p.world != identity
	for i := range vertices {
		position, normal := a.morphed(i, p.weights)
		t := p.world
		if skinned {
			blend, err := a.blendJoints(i, p.joints)
			if err != nil {
				return err
			}
			t = &blend
		}
		if moved {
			position, normal = t.point(position), t.normal(normal)
		}
		vertices[i] = Vertex{Position: position.narrow(), Normal: normal.narrow()}
		if a.texCoords != nil {
			vertices[i].TexCoord = [2]float32{narrow(a.texCoords.at(i, 0)), narrow(a.texCoords.at(i, 1))}
		}
	}
	return nil
}

func (a *attributes) morphed(i int, weights []float64) (position, normal vector) {
	position, normal = a.positions.vector(i), vector{0, 0, 1}
	if a.normals != nil {
		normal = a.normals.vector(i)
	}
	for k, target := range a.targets[:min(len(a.targets), len(weights))] {
		if weights[k] != 0 && target.positions != nil {
			position = position.add(target.positions.vector(i).scale(weights[k]))
		}
		if weights[k] != 0 && target.normals != nil {
			normal = normal.add(target.normals.vector(i).scale(weights[k]))
		}
	}
	return position, normal
}

func (a *attributes) blendJoints(i int, joints []transform) (blend transform, err error) {
	for _, set := range a.influences {
		for k := range 4 {
			weight := set.weights.at(i, k)
			if weight == 0 {
				continue
			}
			joint, err := set.joints.index(i, k, len(joints), "joint")
			if err != nil {
				return blend, fmt.Errorf("JOINTS: %w", err)
			}
			for column, v := range joints[joint] {
				blend[column] = blend[column].add(v.scale(weight))
			}
		}
	}
	return blend, nil
}
