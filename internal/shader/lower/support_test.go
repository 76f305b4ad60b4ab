package lower

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/spirv"
)

// runs reports whether an instruction, execution mode or stage is accepted.
func runs(t *testing.T, name string) bool {
	if op, ok := grammar.ParseOp(name); ok {
		// the tests of control flow run these
		isTerminator := op == grammar.OpSwitch || op == grammar.OpTerminateInvocation
		return isTerminator || new(Shader).handler(&spirv.Instruction{Op: op}) != nil
	}
	if mode, ok := grammar.KindExecutionMode.Parse(name); ok {
		return isSupportedMode(grammar.ExecutionMode(mode))
	}
	model, ok := grammar.KindExecutionModel.Parse(name)
	if !ok {
		t.Errorf("%s is no instruction, execution mode or stage", name)
	}
	return isSupportedStage(grammar.ExecutionModel(model))
}

func TestSupportTableIsTrue(t *testing.T) {
	page, err := os.ReadFile("../../../docs/support.md")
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
			if _, ok := grammar.KindCapability.Parse(strings.Trim(name, "`")); !ok {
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
