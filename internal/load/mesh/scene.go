package mesh

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spvrun/spvrun/internal/base/memlimit"
)

// build flattens the scene into one mesh. It measures first, so that a mesh past the limits costs no memory.
func (d *document) build() (*Mesh, error) {
	instances, err := d.instances()
	if err != nil {
		return nil, err
	}
	var total meshSize
	for _, n := range instances {
		plan, err := d.plan(*n.Mesh)
		if err != nil {
			return nil, err
		}
		if err := total.add(plan.size); err != nil {
			return nil, err
		}
	}
	if total.indices == [len(total.indices)]int64{} {
		return nil, errors.New("the file's scene has no geometry")
	}
	if err := memlimit.Check(d.bytesFor(total)); err != nil {
		return nil, err
	}
	m := &Mesh{Vertices: make([]Vertex, 0, total.vertices)}
	for i, count := range total.indices {
		*m.indexList(i + 1) = slices.Grow([]uint32(nil), int(count))
	}
	for _, source := range d.Meshes {
		for _, set := range orElse(source.plan, meshPlan{}).sets {
			m.makeRoom(&set.attributes, int(total.vertices))
			m.HasNormals = m.HasNormals || set.normals != nil
			m.HasTexCoords = m.HasTexCoords || set.texCoords != nil
		}
	}
	for _, n := range instances {
		if err := d.addInstance(m, n); err != nil {
			return nil, fmt.Errorf("mesh %d: %w", *n.Mesh, err)
		}
	}
	for i := range d.Materials {
		m.Materials = append(m.Materials, d.material(&d.Materials[i]))
	}
	delete(d.files, "")
	m.Files = slices.Sorted(maps.Keys(d.files))
	return m, nil
}

// bytesFor returns the memory that a mesh of the planned primitives takes.
func (d *document) bytesFor(size meshSize) int64 {
	var one Extras
	for _, source := range d.Meshes {
		for _, set := range orElse(source.plan, meshPlan{}).sets {
			one.makeRoom(&set.attributes, 1)
		}
	}
	indices := size.indices[0] + size.indices[1] + size.indices[2]
	return size.vertices*int64(Stride+one.bytes()) + indices*indexBytes
}

// instances places every node of the scene, and returns those that have a mesh, depth first.
// A file without nodes is a library of meshes, each of which is taken once.
func (d *document) instances() ([]*node, error) {
	if len(d.Nodes) == 0 {
		for i := range integer(len(d.Meshes)) {
			d.Nodes = append(d.Nodes, node{Mesh: &i})
		}
		d.Scenes = nil
	}
	roots, err := d.roots()
	if err != nil {
		return nil, err
	}
	type visit struct {
		node   integer
		parent *transform
	}
	var stack []visit
	push := func(nodes []integer, parent *transform) {
		for _, i := range slices.Backward(nodes) {
			stack = append(stack, visit{i, parent})
		}
	}
	var instances []*node
	for push(roots, &identity); len(stack) > 0; {
		v := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		n, err := lookUp(d.Nodes, v.node, "node")
		if err != nil {
			return nil, err
		}
		if n.world != nil {
			return nil, fmt.Errorf("node %d has two parents or is its own ancestor; glTF's nodes form trees", v.node)
		}
		n.world = new(v.parent.after(n.local()))
		if n.Mesh != nil {
			instances = append(instances, n)
		}
		push(n.Children, n.world)
	}
	return instances, nil
}

// roots returns the nodes of the default scene, or all that have no parent if there are no scenes.
func (d *document) roots() ([]integer, error) {
	if len(d.Scenes) > 0 {
		if int(d.Scene) >= len(d.Scenes) {
			return nil, fmt.Errorf("there is no scene %d; the file has %d", d.Scene, len(d.Scenes))
		}
		return d.Scenes[d.Scene].Nodes, nil
	}
	isChild := map[integer]bool{}
	for _, n := range d.Nodes {
		for _, child := range n.Children {
			isChild[child] = true
		}
	}
	var roots []integer
	for i := range integer(len(d.Nodes)) {
		if !isChild[i] {
			roots = append(roots, i)
		}
	}
	return roots, nil
}

func (n *node) local() transform {
	if n.Matrix != nil {
		return fromColumns(n.Matrix)
	}
	t := identity
	if n.Rotation != nil {
		t = fromQuaternion(*n.Rotation)
	}
	if n.Scale != nil {
		for axis, factor := range n.Scale {
			t[axis] = t[axis].Scale(factor)
		}
	}
	if n.Translation != nil {
		t[3] = *n.Translation
	}
	return t
}

type skin struct {
	Joints              []integer
	InverseBindMatrices *integer

	pose []transform // once computed
}

// pose returns the transform of each of a skin's joints, as the scene's nodes stand.
func (d *document) pose(i integer) ([]transform, error) {
	s, err := lookUp(d.Skins, i, "skin")
	if err != nil {
		return nil, err
	}
	if s.pose != nil {
		return s.pose, nil
	}
	var unbind *elements
	if s.InverseBindMatrices != nil {
		if unbind, err = d.elements(*s.InverseBindMatrices, mat4, len(s.Joints)); err != nil {
			return nil, fmt.Errorf("skin %d: %w", i, err)
		}
	}
	for j, joint := range s.Joints {
		if int(joint) >= len(d.Nodes) || d.Nodes[joint].world == nil {
			return nil, fmt.Errorf("skin %d has node %d as a joint, which is not in the scene", i, joint)
		}
		t := *d.Nodes[joint].world
		if unbind != nil {
			var columns [16]float64
			for k := range columns {
				columns[k] = unbind.at(j, k)
			}
			t = t.after(fromColumns(&columns))
		}
		s.pose = append(s.pose, t)
	}
	return s.pose, nil
}
