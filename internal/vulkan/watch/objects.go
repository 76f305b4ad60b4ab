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
	names   map[uint64]string // by handle

	pipelines map[*program.Stage]uint64 // by their first stage
	shaders   map[string]uint64         // by the names of modules

	images      map[uint64]*deviceImage
	byTexels    map[*layout.Image]*deviceImage // whole images
	attachments map[*layout.Image]*View
	views       map[uint64]*View
	records     map[*filter.ViewRecord]*View

	buffers map[uint64]span // those that are alive
	// written has the memory of buffers that something may have written, and retired that of destroyed buffers.
	written, retired spans
}

// An image counts as written as a whole.
type deviceImage struct {
	handle uint64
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
	objects            *Objects
	handle             uint64
	image              *deviceImage
	texels, attachment *layout.Image
	isDestroyed        bool
}

func newObjects() *Objects {
	return &Objects{
		names: map[uint64]string{}, pipelines: map[*program.Stage]uint64{}, shaders: map[string]uint64{},
		images: map[uint64]*deviceImage{}, byTexels: map[*layout.Image]*deviceImage{},
		attachments: map[*layout.Image]*View{}, views: map[uint64]*View{}, records: map[*filter.ViewRecord]*View{},
		buffers: map[uint64]span{},
	}
}

func (o *Objects) locked(change func()) {
	o.mu.Lock()
	defer o.mu.Unlock()
	change()
}

// NameProgram gives the application's name.
func (o *Objects) NameProgram(name string) { o.locked(func() { o.program = cmp.Or(name, o.program) }) }

// Name names an object.
func (o *Objects) Name(handle uint64, name string) { o.locked(func() { o.names[handle] = name }) }

// AddPipeline says which handle a pipeline has, by its first stage.
func (o *Objects) AddPipeline(handle uint64, first *program.Stage) {
	o.locked(func() { o.pipelines[first] = handle })
}

// AddShader says which handle the module of some name has.
func (o *Objects) AddShader(handle uint64, module string) {
	o.locked(func() { o.shaders[module] = handle })
}

// AddImage adds an image that has no memory yet.
func (o *Objects) AddImage(handle uint64, isOpaque, allowsFeedback bool) {
	m := &deviceImage{handle: handle, isUnwritten: true, isOpaque: isOpaque, allowsFeedback: allowsFeedback}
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
	v := &View{objects: o, handle: handle, texels: texels, attachment: attachment}
	o.locked(func() {
		v.image = cmp.Or(o.images[image], &deviceImage{isOpaque: true})
		o.views[handle], o.attachments[attachment] = v, v
	})
	return v
}

// AddRecord says what descriptors hold of the view. It may be called on nil.
func (v *View) AddRecord(record *filter.ViewRecord) {
	if v != nil {
		v.objects.locked(func() { v.objects.records[record] = v })
	}
}

// BindBuffer says where a buffer's bytes are.
func (o *Objects) BindBuffer(handle uint64, bytes []byte) {
	o.locked(func() {
		o.buffers[handle] = spanOf(bytes)
		o.retired.remove(spanOf(bytes))
	})
}

// Destroy ends the life of an image, a view or a buffer. Descriptors may still hold it.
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
		o.retired.add(o.buffers[handle])
		delete(o.images, handle)
		delete(o.views, handle)
		delete(o.buffers, handle)
	})
}

func (o *Objects) programName() (name string) {
	o.locked(func() { name = o.program })
	return name
}

func (o *Objects) pipelineName(first *program.Stage) (name string) {
	o.locked(func() { name = o.names[o.pipelines[first]] })
	return name
}

func (o *Objects) describeShader(entry *spirv.EntryPoint) (text string) {
	module := entry.Module.Name
	o.locked(func() { text = fmt.Sprintf("%s %s%s", entry.Stage(), module, quoted(o.names[o.shaders[module]])) })
	return text
}

func (o *Objects) texelsOf(record *filter.ViewRecord) (texels *layout.Image) {
	o.locked(func() {
		if v := o.records[record]; v != nil {
			texels = v.texels
		}
	})
	return texels
}

// nameOf needs the lock.
func (o *Objects) nameOf(v *View) string {
	if v == nil {
		return ""
	}
	return quoted(cmp.Or(o.names[v.image.handle], o.names[v.handle]))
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
