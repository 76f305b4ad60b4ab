package shim

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
)

const manifest = `{
  "file_format_version": "1.0.0",
  "ICD": {
    "library_path": "./%s",
    "api_version": "1.%d.%d"
  }
}
`

// Install puts a driver that needs nothing else in a folder: the library, its manifest, and a copy of the program
// server, which is spvrun. It returns the manifest's path.
func Install(folder, server string) (string, error) {
	cached, err := Cached(server)
	if err != nil {
		return "", err
	}
	folder, err = filepath.Abs(folder)
	if err != nil {
		return "", err
	}
	library, err := os.ReadFile(filepath.Join(filepath.Dir(cached), LibraryFile))
	if err != nil {
		return "", err
	}
	program, err := os.ReadFile(server)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", err
	}
	path := filepath.Join(folder, ServerFile)
	if err := cmp.Or(update(path, program), os.Chmod(path, 0o755)); err != nil {
		return "", err
	}
	return writeLibrary(folder, library)
}

// Cached returns the manifest of a library in the user's cache. It has no server beside it: set ServerVariable.
func Cached(server string) (string, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		return "", errors.New("the Vulkan driver runs only on Linux, on amd64 and arm64")
	}
	folder, err := cacheFolder()
	if err != nil {
		return "", err
	}
	path := filepath.Join(folder, ManifestFile)
	_, libraryErr := os.Stat(filepath.Join(folder, LibraryFile))
	if _, err := os.Stat(path); err == nil && libraryErr == nil {
		return path, nil
	}
	ready := filepath.Join(filepath.Dir(server), LibraryFile)
	library, err := os.ReadFile(ready)
	if err != nil || !bytes.Contains(library, []byte(Protocol())) || !loadsHere(ready) {
		library, err = Build(Compiler())
	}
	if err != nil {
		return "", err
	}
	return writeLibrary(folder, library)
}

// loadsHere reports whether a release's library suits this system, which may have musl or an older glibc.
func loadsHere(library string) bool {
	output, err := exec.Command("ldd", library).CombinedOutput()
	return errors.Is(err, exec.ErrNotFound) || err == nil && !bytes.Contains(output, []byte("not found"))
}

// cacheFolder falls back on a temporary folder for a user without a home, as in many containers.
func cacheFolder() (string, error) {
	if cache, err := os.UserCacheDir(); err == nil {
		folder := filepath.Join(cache, "spvrun", Protocol()+"-"+runtime.GOARCH)
		if os.MkdirAll(folder, 0o777) == nil {
			return folder, nil
		}
	}
	return os.MkdirTemp("", "spvrun-driver")
}

// writeLibrary writes the manifest last, so that nobody finds one without its library.
func writeLibrary(folder string, library []byte) (string, error) {
	if err := update(filepath.Join(folder, LibraryFile), library); err != nil {
		return "", err
	}
	path := filepath.Join(folder, ManifestFile)
	return path, update(path, fmt.Appendf(nil, manifest, LibraryFile, apiMinor, apiPatch))
}

// update replaces a file that differs. Programs that are using the old one keep it.
func update(path string, data []byte) error {
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
		return nil
	}
	return atomicfile.Write(path, data)
}
