package main

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// codeBlocks returns the fenced blocks in one language of the README and the manual, by page.
func codeBlocks(t *testing.T, language string) map[string][]string {
	fenced := regexp.MustCompile("(?s)```" + language + "\n(.*?)```")
	blocks := map[string][]string{}
	for _, page := range append(must(filepath.Glob("../../docs/*.md")), must(filepath.Glob("../../README.md"))...) {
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

// TestDocumentedCommands runs each "$ spvrun" line of a console block beside a copy of examples, and wants the
// lines after it as its output. There, "..." stands for any text.
func TestDocumentedCommands(t *testing.T) {
	for page, blocks := range codeBlocks(t, "console") {
		t.Run(page, func(t *testing.T) {
			scratch(t)
			for _, step := range strings.Split("\n"+strings.Join(blocks, ""), "\n$ ")[1:] {
				command, want, _ := strings.Cut(step, "\n")
				args, ours := strings.CutPrefix(strings.Replace(command, "go run ./cmd/", "", 1), "spvrun ")
				if !ours {
					continue
				}
				var got bytes.Buffer
				execute(t.Context(), strings.Fields(args), &got, &got)
				pattern := strings.NewReplacer(`\.\.\.`+"\n", `.*`, `\.\.\.`,
					`.*`).Replace(regexp.QuoteMeta(strings.TrimSpace(want)))
				if !regexp.MustCompile(`(?s)^` + pattern + `$`).MatchString(strings.TrimSpace(got.String())) {
					t.Errorf("%s\nprints\n%s\nbut the page has\n%s", command, &got, want)
				}
			}
		})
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
