// Command release builds the archives of a release. Run it from the root of the repository:
//
//	go run ./internal/tool/release v1.2.3
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"

	"github.com/spvrun/spvrun/internal/base/atomicfile"
	"github.com/spvrun/spvrun/internal/vulkan/shim"
)

const (
	command      = "./cmd/spvrun"
	allPlatforms = "linux/amd64,linux/arm64,darwin/amd64,darwin/arm64,windows/amd64,windows/arm64"
)

func main() {
	log.SetFlags(0)
	folder := flag.String("o", "dist", "the `folder` for the archives")
	platforms := flag.String("platforms", allPlatforms, "a `list` of GOOS/GOARCH")
	flag.Parse()
	if flag.NArg() != 1 {
		log.Fatal("usage: go run ./internal/tool/release [-o FOLDER] [-platforms LIST] VERSION")
	}
	if err := release(flag.Arg(0), *folder, strings.Split(*platforms, ",")); err != nil {
		log.Fatal("release: ", err)
	}
}

func release(version, folder string, platforms []string) error {
	if !regexp.MustCompile(`^v\d+\.\d+\.\d+(-[\w.-]+)?$`).MatchString(version) {
		return fmt.Errorf("%q is not a version such as v1.2.3", version)
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, text := range platforms {
		system, arch, ok := strings.Cut(text, "/")
		if !ok {
			return fmt.Errorf("%q is not a platform such as linux/amd64", text)
		}
		name, archive, err := platform{system, arch}.archive(version)
		if err != nil {
			return fmt.Errorf("%s: %w", text, err)
		}
		if err := atomicfile.Write(filepath.Join(folder, name), archive); err != nil {
			return err
		}
		log.Print(filepath.Join(folder, name))
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return atomicfile.Write(filepath.Join(folder, "SHA256SUMS"), sums)
}

type platform struct{ system, arch string }

// goCommand runs go for the oldest CPUs of the platform, and returns what it prints.
func (p platform) goCommand(args ...string) (string, error) {
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+p.system, "GOARCH="+p.arch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0")
	cmd.Stderr = os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func (p platform) build(version string) ([]byte, error) {
	folder, err := os.MkdirTemp("", "spvrun-release")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	path := filepath.Join(folder, "spvrun")
	if _, err := p.goCommand("build", "-trimpath", "-ldflags=-s -w -X main.version="+version, "-o",
		path, command); err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// crossCompilers names Debian's C compiler for each architecture that the Vulkan driver runs on.
var crossCompilers = map[string]string{"amd64": "x86_64-linux-gnu-gcc", "arm64": "aarch64-linux-gnu-gcc"}

func (p platform) driverLibrary() ([]byte, error) {
	if p == (platform{runtime.GOOS, runtime.GOARCH}) {
		return shim.Build(shim.Compiler())
	}
	compiler := crossCompilers[p.arch]
	if _, err := exec.LookPath(compiler); err != nil {
		return nil, fmt.Errorf("the Vulkan driver's library needs a cross compiler: %w", err)
	}
	return shim.Build([]string{compiler})
}

func (p platform) archive(version string) (name string, data []byte, err error) {
	program, pack, extension := "spvrun", packTar, ".tar.gz"
	if p.system == "windows" {
		program, pack, extension = "spvrun.exe", packZip, ".zip"
	}
	binary, err := p.build(version)
	if err != nil {
		return "", nil, err
	}
	files, err := documents()
	if err != nil {
		return "", nil, err
	}
	notices, err := p.notices()
	if err != nil {
		return "", nil, err
	}
	if p.system == "linux" && crossCompilers[p.arch] != "" {
		library, err := p.driverLibrary()
		if err != nil {
			return "", nil, err
		}
		files = append(files, file{shim.LibraryFile, 0o755, library})
	}
	root := strings.Join([]string{"spvrun", version, p.system, p.arch}, "-")
	data, err = pack(root, append(files, file{program, 0o755, binary}, file{"NOTICES.txt", 0o644, notices}))
	return root + extension, data, err
}
