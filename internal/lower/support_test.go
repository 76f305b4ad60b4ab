package lower

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/spv"
	"github.com/spvrun/spvrun/spirv"
)

// runs reports whether an instruction, execution mode or stage is accepted.
func runs(t *testing.T, name string) bool {
	if op, ok := spv.ParseOp(name); ok {
		isTerminator := op == spv.OpSwitch || op == spv.OpTerminateInvocation // the tests of control flow run these
		return isTerminator || new(Shader).handler(&spirv.Instruction{Op: op}) != nil
	}
	if mode, ok := spv.KindExecutionMode.Parse(name); ok {
		return isSupportedMode(spv.ExecutionMode(mode))
	}
	model, ok := spv.KindExecutionModel.Parse(name)
	if !ok {
		t.Errorf("%s is no instruction, execution mode or stage", name)
	}
	return isSupportedStage(spv.ExecutionModel(model))
}

func TestSupportTableIsTrue(t *testing.T) {
	page, err := os.ReadFile("../../docs/support.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^\|(.*)\| (yes|no) \|(.*)\|`).FindAllStringSubmatch(string(page), -1)
	if len(rows) == 0 {
		t.Fatal("the page has no table of capabilities")
	}
	quoted := regexp.MustCompile("`\\w+`")
	for _, row := range rows {
		for _, name := range quoted.FindAllString(row[1], -1) {
			if _, ok := spv.KindCapability.Parse(strings.Trim(name, "`")); !ok {
				t.Errorf("%s is no capability", name)
			}
		}
		for _, name := range quoted.FindAllString(row[3], -1) {
			if runs(t, strings.Trim(name, "`")) != (row[2] == "yes") {
				t.Errorf("the page says %q of %s, but the code does not", row[2], name)
			}
		}
	}
}
