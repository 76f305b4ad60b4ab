package mesh

import (
	"cmp"
	"fmt"
	"strconv"
)

// attributes are the accessors that a primitive's vertices are made from. Absent ones are nil.
type attributes struct {
	positions, normals, texCoords *elements
	tangents, colors, texCoords1  *elements
	targets                       []morphTarget
	influences                    []influence
}

type morphTarget struct{ positions, normals, tangents *elements }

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
	a.positions = find(p.Attributes, "POSITION", vec3)
	if err != nil {
		return a, err
	}
	count = a.positions.count
	if count > maxVertices {
		return a, errTooManyVertices
	}
	a.normals, a.texCoords = find(p.Attributes, "NORMAL", vec3), find(p.Attributes, "TEXCOORD_0", vec2)
	a.texCoords1 = find(p.Attributes, "TEXCOORD_1", vec2)
	a.colors = find(p.Attributes, "COLOR_0", d.threeOrFour(p.Attributes["COLOR_0"]))
	if a.normals != nil { // glTF has tangents ignored without them
		a.tangents = find(p.Attributes, "TANGENT", d.threeOrFour(p.Attributes["TANGENT"]))
	}
	for _, target := range p.Targets {
		a.targets = append(a.targets, morphTarget{
			find(target, "POSITION", vec3), find(target, "NORMAL", vec3),
			find(target, "TANGENT", d.threeOrFour(target["TANGENT"])),
		})
	}
	for {
		n := strconv.Itoa(len(a.influences))
		joints := find(p.Attributes, "JOINTS_"+n, vec4)
		weights := find(p.Attributes, "WEIGHTS_"+n, vec4)
		if joints == nil || weights == nil {
			return a, err
		}
		a.influences = append(a.influences, influence{joints, weights})
	}
}

// threeOrFour returns the type for an accessor whose fourth component is optional.
func (d *document) threeOrFour(i integer) elementType {
	if int(i) < len(d.Accessors) && d.Accessors[i].Type == vec3.name {
		return vec3
	}
	return vec4
}

// placement is what a node does to its mesh.
type placement struct {
	world   *transform
	weights []float64   // of the morph targets
	joints  []transform // which take the place of world, if there is a skin
}

// place fills in vertices and, unless they are nil, tangents. Where nothing moves them, they keep the file's values.
func (a *attributes) place(vertices []Vertex, tangents [][4]float32, p placement) error {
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
		vertices[i] = Vertex{Position: position.Narrow(), Normal: normal.Narrow()}
		if a.texCoords != nil {
			a.texCoords.read(vertices[i].TexCoord[:], i)
		}
		if tangents != nil {
			tangents[i] = a.tangent(i, p.weights, t, moved)
		}
	}
	return nil
}

func (a *attributes) tangent(i int, weights []float64, t *transform, moved bool) [4]float32 {
	tangent := [4]float32{3: 1}
	a.tangents.read(tangent[:], i)
	direction := a.tangents.vector(i)
	for k, target := range a.targets[:min(len(a.targets), len(weights))] {
		if weights[k] != 0 && target.tangents != nil {
			direction = direction.Add(target.tangents.vector(i).Scale(weights[k]))
		}
	}
	if moved {
		direction = t.direction(direction).Unit()
	}
	if t.mirrors() {
		tangent[3] = -tangent[3]
	}
	*(*[3]float32)(tangent[:]) = direction.Narrow()
	return tangent
}

func (a *attributes) morphed(i int, weights []float64) (position, normal vector) {
	position, normal = a.positions.vector(i), vector{0, 0, 1}
	if a.normals != nil {
		normal = a.normals.vector(i)
	}
	for k, target := range a.targets[:min(len(a.targets), len(weights))] {
		if weights[k] != 0 && target.positions != nil {
			position = position.Add(target.positions.vector(i).Scale(weights[k]))
		}
		if weights[k] != 0 && target.normals != nil {
			normal = normal.Add(target.normals.vector(i).Scale(weights[k]))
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
				blend[column] = blend[column].Add(v.Scale(weight))
			}
		}
	}
	return blend, nil
}
