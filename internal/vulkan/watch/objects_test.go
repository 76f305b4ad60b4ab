package watch

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
)

func TestDestroyedObjectsAreForgotten(t *testing.T) {
	const image, view, buffer, pipeline = 1, 2, 3, 4
	o, texels, record := newObjects(), new(layout.Image), new(filter.ViewRecord)
	o.AddImage(image, false, false)
	o.BindImage(image, texels)
	o.AddView(view, image, texels, texels).AddRecord(record)
	o.NameImage(image, "image")
	o.NameImage(view, "view")
	o.NameBuffer(buffer, "buffer")
	o.NamePipeline(pipeline, new(program.Stage), "pipeline")
	for _, handle := range []uint64{image, view, buffer, pipeline} {
		o.Destroy(handle)
	}
	if !reflect.DeepEqual(o, newObjects()) {
		t.Errorf("something is left: %+v", o)
	}
	if name := o.nameOf(viewOf(record)); name != ` "image"` {
		t.Errorf("a descriptor that still holds the view calls it %q", name)
	}
}

func TestOnlyTheLatestShadersKeepTheirNames(t *testing.T) {
	o := newObjects()
	for i := range maxShaderNames + 1 {
		o.NameShader(strconv.Itoa(i), "first")
		o.NameShader(strconv.Itoa(i), "second")
	}
	if len(o.shaderNames) != maxShaderNames || o.shaderNames["0"] != "" || o.shaderNames["1"] != "second" {
		t.Errorf("there are %d names, from %q and %q on", len(o.shaderNames), o.shaderNames["0"], o.shaderNames["1"])
	}
}
