package diagnose_test

import (
	"strings"
	"testing"

	"github.com/spvrun/spvrun/internal/shader/diagnose"
)

func TestRulesAcceptByKindAndPlace(t *testing.T) {
	race := diagnose.Finding{Kind: diagnose.DataRace}
	race.Where, race.Other.Where = "src/sum.comp:12", "shader 0a1b2c3d: instruction 40"
	for rule, want := range map[string]bool{
		"data race": true, "Data-Race": true, "NaN": false,
		"sum.comp": true, "src/sum.comp:12": true, "sum.comp:1": false, "m.comp": false,
		"shader 0a1b2c3d": true, "shader 0a1b2c3d: instruction 4": false,
		"data race @ sum.comp:12": true, "NaN@sum.comp": false,
	} {
		rules, err := diagnose.ParseRules("rules", "# a comment\r\n\r\n"+rule+"\r\n")
		if err != nil || rules.Accepts(race) != want {
			t.Errorf("%q: accepted is %v with error %v, want %v", rule, !want, err, want)
		}
	}
	_, err := diagnose.ParseRules("rules", "NaN\ndata rase")
	if err == nil || !strings.HasPrefix(err.Error(), "rules:2: ") {
		t.Errorf("a misspelt kind gives the error %v", err)
	}
}
