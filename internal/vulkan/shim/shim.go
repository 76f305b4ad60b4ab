// Package shim holds the source of the driver's library, in c, and builds and installs it.
package shim

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

//go:embed c
var sources embed.FS

// The files of an installed driver.
const (
	LibraryFile  = "libvulkan_spvrun.so"
	ManifestFile = "spvrun_icd.json"
	ServerFile   = "spvrun-server"
)

// ServeCommand is the first argument with which the library starts spvrun. The second is its Protocol.
const ServeCommand = "--serve-vulkan"

// ServerVariable names the environment variable that overrides ServerFile.
const ServerVariable = "SPVRUN_SERVER"

// The newest version of Vulkan whose commands the shim has.
const apiMinor, apiPatch = 4, 341

// APIVersion is that version, as Vulkan packs it.
func APIVersion() uint32 { return vk.MakeVersion(1, apiMinor, apiPatch) }

// Protocol identifies the shim's source, and so everything on which it and the server must agree.
var Protocol = sync.OnceValue(func() string {
	sum := crc32.NewIEEE()
	entries, _ := sources.ReadDir("c") // embedded files can always be read
	for _, entry := range entries {
		file, _ := sources.Open("c/" + entry.Name())
		_, _ = io.Copy(sum, file)
	}
	return fmt.Sprintf("shim-%08x", sum.Sum32())
})

// Compiler returns the command line of the C compiler: $CC, or cc.
func Compiler() []string { return strings.Fields(cmp.Or(strings.TrimSpace(os.Getenv("CC")), "cc")) }

// Build compiles the library.
func Build(compiler []string) ([]byte, error) {
	if _, err := exec.LookPath(compiler[0]); err != nil {
		return nil, fmt.Errorf("the driver's library needs a C compiler, and %q is not installed; "+
			"install one (apt install gcc libc6-dev; dnf install gcc; apk add gcc musl-dev), "+
			"or use a release archive, which has the library ready", compiler[0])
	}
	folder, err := os.MkdirTemp("", "spvrun-shim")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.CopyFS(folder, sources); err != nil {
		return nil, err
	}
	library := filepath.Join(folder, LibraryFile)
	cmd := exec.Command(compiler[0], slices.Concat(compiler[1:], languageFlags(), []string{
		"-O2", "-s", "-shared", "-fPIC", "-fvisibility=hidden",
		"-o", library, filepath.Join(folder, "c", "shim.c"), "-ldl",
	})...)
	if output, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%s cannot build the driver's library (%w); it needs the C library's headers, "+
			"such as libc6-dev:\n%s", compiler[0], err, bytes.TrimSpace(output))
	}
	return os.ReadFile(library)
}

// languageFlags are what the source needs, whatever is built from it.
func languageFlags() []string {
	return []string{
		"-std=gnu11", "-fno-strict-aliasing", "-pthread",
		fmt.Sprintf("-DSPVRUN_PROTOCOL=%q", Protocol()),
		fmt.Sprintf("-DSPVRUN_SERVER_FILE=%q", ServerFile),
		fmt.Sprintf("-DSPVRUN_SERVE_COMMAND=%q", ServeCommand),
		fmt.Sprintf("-DSPVRUN_API_VERSION=%d", APIVersion()),
	}
}
