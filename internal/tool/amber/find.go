package amber

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Find lists the given files, and the .amber files under the given folders in lexical order, each once.
// It follows symbolic links.
func Find(paths []string) ([]string, error) {
	f := finder{listed: map[string]bool{}}
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() {
			f.add(path)
			continue
		}
		f.found, f.searched = 0, map[string]bool{}
		if err := f.search(path); err != nil {
			return nil, err
		}
		if f.found == 0 {
			return nil, fmt.Errorf("%s holds no .amber files", path)
		}
	}
	return f.scripts, nil
}

type finder struct {
	scripts  []string
	listed   map[string]bool
	searched map[string]bool // folders by their real paths, so that links cannot make a loop
	found    int             // under the current argument
}

func (f *finder) add(script string) {
	f.found++
	key := filepath.Clean(script)
	if !f.listed[key] {
		f.listed[key] = true
		f.scripts = append(f.scripts, script)
	}
}

func (f *finder) search(folder string) error {
	resolved, err := filepath.EvalSymlinks(folder)
	if err == nil {
		resolved, err = filepath.Abs(resolved)
	}
	if err != nil || f.searched[resolved] {
		return err
	}
	f.searched[resolved] = true
	entries, err := os.ReadDir(folder)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := within(folder, entry.Name())
		extension := filepath.Ext(entry.Name())
		isFolder := entry.IsDir()
		if entry.Type()&fs.ModeSymlink != 0 {
			target, err := os.Stat(path)
			if err != nil && extension == "" {
				return fmt.Errorf("the link %s leads nowhere, and may have led to scripts", path)
			}
			isFolder = err == nil && target.IsDir()
		}
		if isFolder {
			if err := f.search(path); err != nil {
				return err
			}
		} else if strings.EqualFold(extension, ".amber") {
			f.add(path)
		}
	}
	return nil
}

// within is filepath.Join, except that it keeps "..": after a link, that is not the folder before it in the path.
func within(folder, name string) string {
	if !strings.Contains(folder+name, "..") {
		return filepath.Join(folder, name)
	}
	return strings.TrimSuffix(folder, string(filepath.Separator)) + string(filepath.Separator) + name
}
