package frontend

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
)

// Optimize runs spirv-opt's passes, such as "-O" or "--merge-return", on a binary module.
func Optimize(ctx context.Context, name string, module []byte, passes []string) ([]byte, error) {
	for _, pass := range passes {
		if !strings.HasPrefix(pass, "--") && pass != "-O" && pass != "-Os" {
			return nil, fmt.Errorf("%s: %q is not an optimisation pass", name, pass)
		}
	}
	program, err := exec.LookPath("spirv-opt")
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, &MissingError{[]string{"spirv-opt"}, "SPIRV-Tools"})
	}
	const input = "module.spv"
	arguments := append([]string{input, "-o", outputName}, passes...)
	optimized, _, err := runInScratch(ctx, program, arguments, map[string]string{input: string(module)})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return optimized, nil
}
