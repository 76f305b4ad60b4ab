package job

import (
	"fmt"
	"os"
	"slices"

	"github.com/spvrun/spvrun/internal/base/textfile"
	"github.com/spvrun/spvrun/internal/shader/diagnose"
	"github.com/spvrun/spvrun/pipeline"
)

// ReadRules returns the text of a file of accepted findings, and its rules.
func ReadRules(path string) (text string, rules pipeline.Rules, err error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return "", nil, fmt.Errorf("--accept-file: %w", err)
	}
	if data, err = textfile.Decode(data); err != nil {
		return "", nil, fmt.Errorf("%s: %w", path, err)
	}
	rules, err = diagnose.ParseRules(path, string(data))
	return string(data), rules, err
}

func (j *job) readAcceptFiles() error {
	for _, path := range j.AcceptFiles {
		j.files.add(fixedInput, path)
		_, rules, err := ReadRules(path)
		if err != nil {
			return err
		}
		j.ownSpec()
		j.Debug.Accept = slices.Concat(j.Debug.Accept, rules)
	}
	return nil
}
