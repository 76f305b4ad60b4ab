package main

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// codeBlocks returns the fenced blocks in one language of the README and the manual, by page.
func codeBlocks(t *testing.T, language string) map[string][]string {
	fenced := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	blocks := map[string][]string{}
	pages := slices.Concat(must(filepath.Glob("../../docs/*.md")), must(filepath.Glob("../../docs/guides/*.md")))
	for _, page := range append(pages, "../../README.md") {
		for _, match := range fenced.FindAllStringSubmatch(readText(page), -1) {
			blocks[filepath.Base(page)] = append(blocks[filepath.Base(page)], match[1])
		}
	}
	if len(blocks) == 0 {
		t.Fatalf("no page has a %s block", language)
	}
	return blocks
}

func readText(path string) string {
	return strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
}

// A consoleStep is a "$" line of a console block and its output. There, "..." stands for any text.
type consoleStep struct{ command, output string }

func stepsOf(blocks []string) (steps []consoleStep) {
	for _, text := range strings.Split("\n"+strings.Join(blocks, ""), "\n$ ")[1:] {
		command, output, _ := strings.Cut(text, "\n")
		steps = append(steps, consoleStep{command, output})
	}
	return steps
}

func (s consoleStep) expect(t *testing.T, got string) {
	t.Helper()
	pattern := regexp.QuoteMeta(strings.TrimSpace(s.output))
	pattern = strings.NewReplacer(`\.\.\.`+"\n", `.*`, `\.\.\.`, `.*`).Replace(pattern)
	if !regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(strings.TrimSpace(got)) {
		t.Errorf("%s\nprints\n%s\nbut the page has\n%s", s.command, got, s.output)
	}
}

// TestDocumentedCommands runs the "$ spvrun" steps beside a copy of examples. The guides must show the very pictures
// that their steps write.
func TestDocumentedCommands(t *testing.T) {
	guides := must(filepath.Abs("../../docs/guides"))
	for page, blocks := range codeBlocks(t, "console") {
		t.Run(page, func(t *testing.T) {
			_, notGuide := os.Stat(filepath.Join(guides, page))
			scratch(t)
			for _, s := range stepsOf(blocks) {
				args, ours := strings.CutPrefix(strings.Replace(s.command, "go run ./cmd/", "", 1), "spvrun ")
				if !ours {
					continue
				}
				if strings.HasPrefix(args, "exec ") {
					return // it needs other programs, so the rest is left to TestGuidesWordForWord
				}
				if strings.Contains(args, ".frag ") {
					needGLSL(t)
				}
				var got bytes.Buffer
				execute(t.Context(), strings.Fields(args), &got, &got)
				s.expect(t, got.String())
				if notGuide == nil {
					comparePicture(t, guides, args)
				}
			}
		})
	}
}

// comparePicture compares what a command wrote with the folder's picture of that name, if it has one.
func comparePicture(t *testing.T, folder, args string) {
	t.Helper()
	_, name, writes := strings.Cut(args, " -o ")
	shown := filepath.Join(folder, name)
	if _, err := os.Stat(shown); !writes || err != nil {
		return
	}
	var got bytes.Buffer
	if execute(t.Context(), []string{"diff", shown, name}, &got, &got) != 0 {
		t.Errorf("%s is not what its command writes:\n%s", shown, &got)
	}
}

var followGuides = flag.Bool("guides", false, "follow docs/guides in a shell, with the programs that they install")

func TestGuidesWordForWord(t *testing.T) {
	if !*followGuides {
		t.Skip("this needs -guides")
	}
	clone, bin := t.TempDir(), t.TempDir()
	check(t, os.CopyFS(clone, os.DirFS("../..")))
	t.Setenv("GOBIN", bin)
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	blocks := codeBlocks(t, "console")
	for _, page := range must(filepath.Glob("../../docs/guides/*.md")) {
		exports := ""
		for _, s := range stepsOf(blocks[filepath.Base(page)]) {
			if strings.HasPrefix(s.command, "export ") {
				exports += s.command + "\n"
			}
			shell := exec.CommandContext(t.Context(), "sh", "-c", exports+s.command)
			shell.Dir = clone
			got, _ := shell.CombinedOutput() // some steps are meant to fail, and say so
			s.expect(t, string(got))
		}
	}
}

func TestGuidesQuoteTheExamples(t *testing.T) {
	var examples strings.Builder
	for _, path := range must(filepath.Glob("../../examples/*/*.frag")) {
		examples.WriteString(readText(path))
	}
	blocks := codeBlocks(t, "glsl")
	for _, page := range must(filepath.Glob("../../docs/guides/*.md")) {
		for _, block := range blocks[filepath.Base(page)] {
			if !strings.Contains(examples.String(), block) {
				t.Errorf("%s has a shader that is in no example:\n%s", page, block)
			}
		}
	}
}

func TestDocumentedGoComesFromTests(t *testing.T) {
	squeeze := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	var tested strings.Builder
	check(t, filepath.WalkDir("../..", func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, "_test.go") {
			tested.WriteString(squeeze(readText(path)))
		}
		return err
	}))
	for page, blocks := range codeBlocks(t, "go") {
		for _, block := range blocks {
			if !strings.Contains(tested.String(), squeeze(block)) {
				t.Errorf("%s has code that is in no test:\n%s", page, block)
			}
		}
	}
}

func TestDocumentedScriptIsTheExample(t *testing.T) {
	for page, blocks := range codeBlocks(t, "amber") {
		if want := readText("../../examples/amber/red.amber"); len(blocks) != 1 || blocks[0] != want {
			t.Errorf("%s has %q, want %q", page, blocks, want)
		}
	}
}

func TestEveryFlagIsDocumented(t *testing.T) {
	manual := readText("../../docs/command-line.md")
	newRunCommand().Flags().VisitAll(func(f *pflag.Flag) {
		if !strings.Contains(manual, "`--"+f.Name) {
			t.Errorf("the manual lacks --%s", f.Name)
		}
	})
}
