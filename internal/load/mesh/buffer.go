package mesh

import (
	"encoding/base64"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"path"
	"strings"

	"github.com/spvrun/spvrun/internal/base/memlimit"
)

func (d *document) viewBytes(i integer) ([]byte, error) {
	v, err := lookUp(d.BufferViews, i, "buffer view")
	if err != nil {
		return nil, err
	}
	data, err := d.buffer(v.Buffer)
	if err != nil {
		return nil, err
	}
	end := int64(v.ByteOffset) + int64(v.ByteLength)
	if end > int64(len(data)) {
		return nil, fmt.Errorf("buffer view %d ends at byte %d, but buffer %d has only %d", i, end, v.Buffer, len(data))
	}
	return data[v.ByteOffset:end], nil
}

func (d *document) buffer(i integer) ([]byte, error) {
	b, err := lookUp(d.Buffers, i, "buffer")
	if err != nil {
		return nil, err
	}
	if b.data == nil {
		if b.data, err = d.fetch(b.URI); err != nil {
			return nil, fmt.Errorf("buffer %d: %w", i, err)
		}
	}
	return b.data, nil
}

// fetch reads a data: URI, the binary chunk if there is no URI, or a file in or below the model's folder.
func (d *document) fetch(uri string) (data []byte, err error) {
	if strings.HasPrefix(uri, "data:") {
		return decodeDataURI(uri)
	}
	if uri == "" && d.files[""] == nil {
		return nil, errors.New("it has no uri, and the file has no binary chunk")
	}
	name := fileOfURI(uri)
	if d.files[name] == nil {
		d.files[name], err = readPlainFile(d.folder, name)
	}
	return d.files[name], err
}

func decodeDataURI(uri string) ([]byte, error) {
	_, encoded, found := strings.Cut(uri, ";base64,")
	data, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(encoded, "="))
	if !found || err != nil {
		return nil, errors.New("its data: URI is not valid base64")
	}
	return data, nil
}

// fileOfURI returns the path that a relative URI means, with slashes.
func fileOfURI(uri string) string {
	if unescaped, err := url.PathUnescape(uri); err == nil {
		uri = unescaped
	}
	if uri == "" {
		return ""
	}
	return path.Clean(strings.ReplaceAll(uri, `\`, "/"))
}

func readPlainFile(folder fs.FS, name string) ([]byte, error) {
	if !fs.ValidPath(name) || strings.Contains(name, ":") {
		return nil, fmt.Errorf("%.200q is not in the model's folder or below it; "+
			"copy it there and give its relative path", name)
	}
	if info, err := fs.Stat(folder, name); err == nil { // otherwise reading says what is wrong
		if !info.Mode().IsRegular() { // a device or a pipe might never end
			return nil, fmt.Errorf("%.200q is not a plain file", name)
		}
		if err := memlimit.Check(info.Size()); err != nil {
			return nil, fmt.Errorf("%.200q: %w", name, err)
		}
	}
	return fs.ReadFile(folder, name)
}
