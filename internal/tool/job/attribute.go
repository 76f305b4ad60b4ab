package job

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/bind/marshal"
	"github.com/spvrun/spvrun/internal/bind/meaning"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/spirv"
	"github.com/spvrun/spvrun/state"
	"github.com/spvrun/spvrun/texture"
)

// An Attribute is data for one input of the vertex shader, whose name or location is the Slot.
type Attribute struct {
	Buffer
	Constant       string // in place of a file: numbers between commas
	Stride, Offset int
	PerInstance    bool
}

// vertexDataTasks returns the tasks that read the files of the attributes and the indices.
func (j *job) vertexDataTasks() (tasks []func() error) {
	j.attributes = make([]contents, len(j.Model.Attributes))
	for i, a := range j.Model.Attributes {
		tasks = append(tasks, func() (err error) {
			if a.Constant == "" {
				return j.attributes[i].read(j.files, bufferFile, a.Buffer)
			}
			j.attributes[i].isJSON = true
			j.attributes[i].value, err = marshal.ParseValue(a.Constant)
			return err
		})
	}
	if j.Model.Indices != nil {
		tasks = append(tasks, func() error { return j.indices.read(j.files, bufferFile, *j.Model.Indices) })
	}
	return tasks
}

// addVertexData draws as many vertices and instances as all the attributes hold, or else all the indices.
func (d *draw) addVertexData(j *job, vertex *pipeline.Shader) error {
	var vertices, instances []int
	for i, a := range j.Model.Attributes {
		count, err := d.addAttribute(vertex, a, j.attributes[i])
		switch {
		case err != nil:
		case a.Constant != "":
		case a.PerInstance:
			instances = append(instances, count)
		case j.mesh != nil && count < j.mesh.Vertices:
			err = fmt.Errorf("it has %d elements, but the model has %d vertices; for instances, add ,instance",
				count, j.mesh.Vertices)
		default:
			vertices = append(vertices, count)
		}
		if err != nil {
			return fmt.Errorf("--attr %s: %w", a.Slot, err)
		}
	}
	if instances != nil {
		d.call.Instances = new(slices.Min(instances))
	}
	if vertices != nil && j.mesh == nil {
		d.call.Count = slices.Min(vertices)
	}
	if j.Model.Indices == nil {
		return nil
	}
	if err := d.addIndices(j.indices, j.Model.Indices.Format); err != nil {
		return fmt.Errorf("--indices %s: %w", j.Model.Indices.Path, err)
	}
	return nil
}

func findInput(vertex *pipeline.Shader, name string) (spirv.Varying, error) {
	entry, err := vertex.EntryPoint(spirv.Vertex)
	if err != nil {
		return spirv.Varying{}, err
	}
	var all []string
	for _, in := range entry.Reflect().Inputs {
		if in.BuiltIn != "" {
			continue
		}
		if slices.Contains(meaning.NamesOf(in), name) {
			return in, nil
		}
		all = append(all, cmp.Or(in.Name, strconv.Itoa(in.Location)))
	}
	return spirv.Varying{}, fmt.Errorf("the vertex shader has no such input; it has %s",
		cmp.Or(strings.Join(all, ", "), "none"))
}

// addAttribute returns the number of elements. A matrix or an array takes a location for each of its vectors.
func (d *draw) addAttribute(vertex *pipeline.Shader, a Attribute, c contents) (count int, err error) {
	in, err := findInput(vertex, a.Slot)
	if err != nil {
		return 0, err
	}
	if in.Component > 0 && a.Format == 0 { // in Vulkan, an attribute fills its location from component 0
		return 0, fmt.Errorf("the input starts at component %d; give raw bytes for all of location %d, "+
			"with a format= such as rgba32f", in.Component, in.Location)
	}
	column := in.Type.Innermost()
	if column.Kind == spirv.Matrix {
		column = column.Elem
	}
	format := a.Format
	if format == 0 {
		if format, err = formatOf(column); err != nil {
			return 0, err
		}
	}
	columns := in.Type.Locations() / column.Locations()
	size := columns * format.Size()
	data := c.data
	if c.isJSON {
		if data, err = encodeElements(c.value, in.Type, a); err != nil {
			return 0, err
		}
	}
	buffer := state.VertexBuffer{Stride: cmp.Or(a.Stride, size), PerInstance: a.PerInstance}
	if len(data)-a.Offset < size || a.Stride == 0 && (len(data)-a.Offset)%size != 0 {
		return 0, fmt.Errorf("%d bytes are no whole number of elements of %d; give its format=, stride= or offset=",
			len(data), size)
	}
	count = (len(data)-a.Offset-size)/buffer.Stride + 1
	if a.Constant != "" {
		buffer.Stride = 0
	}
	for i := range columns {
		buffer.Attributes = append(buffer.Attributes,
			state.Attribute{Location: in.Location + i*column.Locations(), Format: format, Offset: i * format.Size()})
	}
	for i := range d.fixed.VertexBuffers { // the model has given it zeros
		old := &d.fixed.VertexBuffers[i].Attributes
		*old = slices.DeleteFunc(*old, func(a state.Attribute) bool { return a.Location == in.Location })
	}
	d.fixed.VertexBuffers = append(d.fixed.VertexBuffers, buffer)
	d.call.VertexBuffers = append(d.call.VertexBuffers, data[a.Offset:])
	return count, nil
}

// formatOf returns the format that holds a number or a vector as it is.
func formatOf(t *spirv.Type) (texture.Format, error) {
	suffix := "f"
	component := t.Scalar()
	switch {
	case component.Kind == spirv.Int && component.Signed:
		suffix = "i"
	case component.Kind == spirv.Int:
		suffix = "ui"
	}
	channels := meaning.Components(t)
	if channels == 0 {
		return 0, fmt.Errorf("an attribute cannot be a %v", t)
	}
	return texture.ParseFormat(fmt.Sprint("rgba"[:channels], component.Width, suffix))
}

// encodeElements lays numbers out as values of a type, one after another.
func encodeElements(value any, t *spirv.Type, a Attribute) ([]byte, error) {
	if a.Format != 0 || a.Stride != 0 || a.Offset != 0 {
		return nil, errors.New("numbers take the input's own type; format=, stride= and offset= are for raw bytes")
	}
	if a.Constant == "" {
		t = &spirv.Type{Kind: spirv.RuntimeArray, Elem: t}
	}
	return marshal.Encode(marshal.Tight(t), value)
}

func (d *draw) addIndices(c contents, format texture.Format) (err error) {
	types := map[string]state.IndexType{"R32_UINT": state.Index32, "R16_UINT": state.Index16, "R8_UINT": state.Index8}
	kind, known := types[cmp.Or(format, texture.R32UI).String()]
	if !known {
		return fmt.Errorf("indices are r8ui, r16ui or r32ui, not %v", format)
	}
	data := c.data
	if c.isJSON {
		list := &spirv.Type{Kind: spirv.RuntimeArray, Elem: &spirv.Type{Kind: spirv.Int, Width: 8 * kind.Size()}}
		if data, err = marshal.Encode(marshal.Tight(list), c.value); err != nil {
			return err
		}
	}
	if len(data) == 0 || len(data)%kind.Size() != 0 {
		return fmt.Errorf("%d bytes are no whole number of %d-bit indices; for others, add ,format=r16ui",
			len(data), 8*kind.Size())
	}
	d.call.Indices = data
	d.call.IndexType = kind
	d.call.Count = len(data) / kind.Size()
	return nil
}
