package mesh

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/internal/base/unsupported"
)

// document is the part of a glTF 2.0 file that geometry and materials depend on.
type document struct {
	Asset              struct{ Version string }
	ExtensionsRequired []string
	Scene              integer
	Scenes             []struct{ Nodes []integer }
	Nodes              []node
	Meshes             []gltfMesh
	Skins              []skin
	Accessors          []accessor
	BufferViews        []bufferView
	Buffers            []buffer
	Materials          []gltfMaterial
	Textures           []gltfTexture
	Images             []gltfImage
	Samplers           []Sampler

	folder      fs.FS
	files       map[string][]byte // by name in folder; the binary chunk of a GLB has the empty name
	sparseBytes int64
}

type node struct {
	Children           []integer
	Mesh, Skin         *integer
	Weights            []float64
	Matrix             *[16]float64
	Translation, Scale *vector
	Rotation           *[4]float64

	world *transform // nil outside the scene
}

type gltfMesh struct {
	Primitives []primitive
	Weights    []float64

	plan *meshPlan
}

type primitive struct {
	Attributes map[string]integer
	Targets    []map[string]integer
	Indices    *integer
	Mode       *integer
	Material   *float64 // some exporters write -1 for none
}

// integer is an index or a size. JSON may write it as 3, 3.0 or 3e0.
type integer int

// UnmarshalJSON implements json.Unmarshaler.
func (n *integer) UnmarshalJSON(text []byte) error {
	x, err := strconv.ParseFloat(string(text), 64)
	if err != nil || x < 0 || x > math.MaxInt32 || x != math.Trunc(x) {
		return fmt.Errorf("%.40s stands where a whole number from 0 to %d belongs", text, math.MaxInt32)
	}
	*n = integer(x)
	return nil
}

// lookUp follows an index into one of the document's arrays.
func lookUp[T node | gltfMesh | skin | accessor | bufferView | buffer](list []T, i integer, name string) (*T, error) {
	if int(i) >= len(list) {
		return nil, fmt.Errorf("there is no %s %d; the file has %d", name, i, len(list))
	}
	return &list[i], nil
}

const glbMagic = "glTF"

func readGLB(r io.Reader, folder fs.FS) (*Mesh, error) {
	const headerBytes, chunkHeaderBytes = 12, 8
	data, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	if len(data) < headerBytes {
		return nil, errors.New("the GLB header is cut short")
	}
	if version := binary.LittleEndian.Uint32(data[4:]); version != 2 {
		return nil, fmt.Errorf("%w; export the model as glTF 2.0", unsupported.Feature("GLB version %d", version))
	}
	chunks := map[string][]byte{}
	end := min(uint64(binary.LittleEndian.Uint32(data[8:])), uint64(len(data)))
	for at := uint64(headerBytes); at+chunkHeaderBytes <= end; {
		size, kind := uint64(binary.LittleEndian.Uint32(data[at:])), string(data[at+4:at+8])
		at += chunkHeaderBytes
		if size > end-at {
			return nil, fmt.Errorf("the GLB file is cut short: the chunk at byte %d needs %d bytes, and %d are left",
				at, size, end-at)
		}
		chunks[kind], at = data[at:at+size], at+size
	}
	if chunks["JSON"] == nil {
		return nil, errors.New("the GLB file has no JSON chunk")
	}
	// Some exporters pad the JSON with zeros rather than spaces.
	return readGLTF(bytes.NewReader(bytes.TrimRight(chunks["JSON"], "\x00")), chunks["BIN\x00"], folder)
}

func readGLTF(r io.Reader, binaryChunk []byte, folder fs.FS) (*Mesh, error) {
	text, err := io.ReadAll(r)
	if err != nil {
		return nil, err
	}
	d := document{folder: folder, files: map[string][]byte{"": binaryChunk}}
	err = json.Unmarshal(text, &d)
	v := d.Asset.Version
	if v != "" && !strings.HasPrefix(v, "2.") {
		return nil, fmt.Errorf("%w; export the model as glTF 2.0", unsupported.Feature("glTF version %.10q", v))
	}
	if err != nil {
		return nil, describeJSONError(text, err)
	}
	if d.Asset.Version == "" {
		return nil, errors.New("the file is JSON but not glTF: it has no asset.version")
	}
	for _, name := range d.ExtensionsRequired {
		if !leavesGeometryReadable(name) {
			return nil, fmt.Errorf("%w; export the model without it",
				unsupported.Feature("the file requires the glTF extension %.60q, which", name))
		}
	}
	return d.build()
}

func describeJSONError(text []byte, err error) error {
	line := func(offset int64) int { return bytes.Count(text[:offset], []byte{'\n'}) + 1 }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d: %s cannot be a JSON %s", line(wrong.Offset), wrong.Field, wrong.Value)
	}
	return err
}

func leavesGeometryReadable(extension string) bool {
	_, name, _ := strings.Cut(extension, "_") // after the vendor
	harmless := strings.Fields("mesh_quantization material texture_ lights_ animation_ technique")
	return slices.ContainsFunc(harmless, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
