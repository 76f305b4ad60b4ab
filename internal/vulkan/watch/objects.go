package watch

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/gpu"
	"github.com/spvrun/spvrun/internal/gpu/program"
	"github.com/spvrun/spvrun/internal/image/filter"
	"github.com/spvrun/spvrun/internal/image/layout"
	"github.com/spvrun/spvrun/spirv"
)

// Objects has the names of a program's objects, which of them are alive, and which memory has been written.
// Handles are Vulkan's. It is safe for concurrent use.
type Objects struct {
	mu      sync.Mutex
	program string

	pipelineNames map[*program.Stage]string // by their first stage
	firstStages   map[uint64]*program.Stage // of the pipelines that have names
	shaderNames   map[string]string         // by the names of modules
	namedModules  []string                  // the keys of shaderNames, the oldest first

	images      map[uint64]*deviceImage
	byTexels    map[*layout.Image]*deviceImage // whole images
	attachments map[*layout.Image]*View
	views       map[uint64]*View

	buffers map[uint64]deviceBuffer // those that are alive
	// written has the memory of buffers that something may have written, and retired that of destroyed buffers.
	written, retired spans
}

type deviceBuffer struct {
	span
	name string
}

// An image counts as written as a whole.
type deviceImage struct {
	name   string
	planes []*layout.Image
	// isUnwritten is set until something writes it, and again when its contents are discarded.
	isUnwritten, wasDiscarded bool
	// isOpaque is set if what writes it cannot be seen: the host through a mapping, or an alias.
	isOpaque, isDestroyed bool
	// allowsFeedback is set if a pass may sample it while drawing into it.
	allowsFeedback bool
}

// A View is an image view.
type View struct {
	name               string
	image              *deviceImage
	texels, attachment *layout.Image
	isDestroyed        bool
}

func newObjects() *Objects {
	return &Objects{
		pipelineNames: map[*program.Stage]string{},
		firstStages:   map[uint64]*program.Stage{},
		shaderNames:   map[string]string{},
		images:        map[uint64]*deviceImage{},
		byTexels:      map[*layout.Image]*deviceImage{},
		attachments:   map[*layout.Image]*View{},
		views:         map[uint64]*View{},
		buffers:       map[uint64]deviceBuffer{},
	}
}

func (o *Objects) locked(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
}

// NameProgram gives the application's name.
func (o *Objects) NameProgram(name string) { o.locked(func() { o.program = cmp.Or(name, o.program) }) }

// NameImage names an image or a view.
func (o *Objects) NameImage(handle uint64, name string) {
	o.locked(func() {
		if m := o.images[handle]; m != nil {
			m.name = name
		}
		if v := o.views[handle]; v != nil {
			v.name = name
		}
	})
}

// NameBuffer names a buffer, which need not have memory yet.
func (o *Objects) NameBuffer(handle uint64, name string) {
	o.locked(func() { o.buffers[handle] = deviceBuffer{o.buffers[handle].span, name} })
}

// NamePipeline names a pipeline, which commands know by its first stage.
func (o *Objects) NamePipeline(handle uint64, first *program.Stage, name string) {
	o.locked(func() {
		o.firstStages[handle] = first
		o.pipelineNames[first] = name
	})
}

// Pipelines outlive their modules, so a module's name stays until this many others have been named.
const maxShaderNames = 1 << 16

// NameShader gives the program's name for a module.
func (o *Objects) NameShader(module, name string) {
	o.locked(func() {
		if _, isNamed := o.shaderNames[module]; !isNamed {
			o.namedModules = append(o.namedModules, module)
		}
		o.shaderNames[module] = name
		if len(o.namedModules) > maxShaderNames {
			delete(o.shaderNames, o.namedModules[0])
			o.namedModules = o.namedModules[1:]
		}
	})
}

// AddImage adds an image that has no memory yet.
func (o *Objects) AddImage(handle uint64, isOpaque, allowsFeedback bool) {
	m := &deviceImage{isUnwritten: true, isOpaque: isOpaque, allowsFeedback: allowsFeedback}
	o.locked(func() { o.images[handle] = m })
}

// BindImage says where the texels of an image, or of one of its planes, are.
func (o *Objects) BindImage(handle uint64, texels *layout.Image) {
	o.locked(func() {
		if m := o.images[handle]; m != nil {
			m.planes, o.byTexels[texels] = append(m.planes, texels), m
		}
	})
}

// AddView adds a view of an image, with what shaders and what passes see of it.
func (o *Objects) AddView(handle, image uint64, texels, attachment *layout.Image) *View {
	v := &View{texels: texels, attachment: attachment}
	o.locked(func() {
		v.image = cmp.Or(o.images[image], &deviceImage{isOpaque: true})
		o.views[handle], o.attachments[attachment] = v, v
	})
	return v
}

// AddRecord says what descriptors will hold of the view. Either may be nil.
func (v *View) AddRecord(record *filter.ViewRecord) {
	if v != nil && record != nil {
		record.Owner = v
	}
}

// viewOf returns nil for a null descriptor or a texel buffer.
func viewOf(record *filter.ViewRecord) *View {
	if record == nil {
		return nil
	}
	view, _ := record.Owner.(*View)
	return view
}

// BindBuffer says where a buffer's bytes are.
func (o *Objects) BindBuffer(handle uint64, bytes []byte) {
	o.locked(func() {
		o.buffers[handle] = deviceBuffer{spanOf(bytes), o.buffers[handle].name}
		o.retired.remove(spanOf(bytes))
	})
}

// Destroy ends the life of an image, a view, a buffer or a pipeline. Descriptors may still hold it.
func (o *Objects) Destroy(handle uint64) {
	o.locked(func() {
		if m := o.images[handle]; m != nil {
			m.isDestroyed = true
			for _, plane := range m.planes {
				delete(o.byTexels, plane)
			}
		}
		if v := o.views[handle]; v != nil {
			v.isDestroyed = true
			delete(o.attachments, v.attachment)
		}
		o.retired.add(o.buffers[handle].span)
		delete(o.images, handle)
		delete(o.views, handle)
		delete(o.buffers, handle)
		delete(o.pipelineNames, o.firstStages[handle])
		delete(o.firstStages, handle)
	})
}

func (o *Objects) programName() (name string) {
	o.locked(func() { name = o.program })
	return name
}

func (o *Objects) pipelineName(first *program.Stage) (name string) {
	o.locked(func() { name = o.pipelineNames[first] })
	return name
}

func (o *Objects) describeShader(entry *spirv.EntryPoint) (text string) {
	module := entry.Module.Name
	o.locked(func() { text = fmt.Sprintf("%s %s%s", entry.Stage(), module, quoted(o.shaderNames[module])) })
	return text
}

func texelsOf(record *filter.ViewRecord) *layout.Image {
	if v := viewOf(record); v != nil {
		return v.texels
	}
	return nil
}

// nameOf needs the lock.
func (o *Objects) nameOf(v *View) string {
	if v == nil {
		return ""
	}
	return quoted(cmp.Or(v.image.name, v.name))
}

func attachmentsOf(t *gpu.Target) (all []*gpu.Attachment) {
	for i := range t.Colors {
		all = append(all, &t.Colors[i])
	}
	return append(all, &t.DepthStencil)
}

func (o *Objects) describeTarget(t *gpu.Target) string {
	parts := []string{fmt.Sprintf("%d×%d", t.Area.Dx(), t.Area.Dy())}
	o.locked(func() {
		for _, a := range attachmentsOf(t) {
			if a.Image != nil {
				parts = append(parts, a.Image.Layout().Name+o.nameOf(o.attachments[a.Image]))
			}
		}
	})
	return strings.Join(parts, ", ")
}
