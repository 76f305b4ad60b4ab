package main

import (
	"fmt"
	"os"
	"strings"
)

// A table's first row is its header.
type table [][]string

func (t table) String() string {
	var b strings.Builder
	for i, row := range t {
		b.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			b.WriteString("|---" + strings.Repeat("|--:", len(row)-1) + "|\n")
		}
	}
	return b.String()
}

// number has three significant digits, or more if it is large.
func number(x float64) string {
	switch {
	case x < 9.995:
		return fmt.Sprintf("%.2f", x)
	case x < 99.95:
		return fmt.Sprintf("%.1f", x)
	}
	return fmt.Sprintf("%.0f", x)
}

func times(x float64) string {
	if x < 1 {
		return fmt.Sprintf("%.2g×", x)
	}
	return number(x) + "×"
}

func mebibytes(m sample) string { return fmt.Sprintf("%.0f", m.PeakBytes/(1<<20)) }

func rewritePage(path string, report map[string]string) error {
	page, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text, err := fillIn(string(page), report)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return writeFile(path, text)
}

// fillIn puts each section between the page's marks <!-- bench:NAME --> and <!-- bench:end -->, if it has them.
func fillIn(page string, report map[string]string) (string, error) {
	const end = "<!-- bench:end -->"
	for name, markdown := range report {
		start := "<!-- bench:" + name + " -->"
		before, rest, found := strings.Cut(page, start)
		if !found {
			continue
		}
		old, after, found := strings.Cut(rest, end)
		if !found || strings.Contains(old, "<!-- bench:") {
			return "", fmt.Errorf("%s has no %s", start, end)
		}
		page = before + start + "\n\n" + markdown + "\n" + end + after
	}
	return page, nil
}
