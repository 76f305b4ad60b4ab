package amber

import (
	"encoding/xml"
	"fmt"
	"path/filepath"
	"strings"
	"time"
)

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     string      `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Summary string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f", d.Seconds()) }

// JUnit returns results as JUnit XML, in which an unsupported script is a skipped test.
func JUnit(results []Result) ([]byte, error) {
	counts := Tally(results)
	suite := junitSuite{Name: "amber", Tests: len(results), Failures: counts[Failed], Skipped: counts[Unsupported]}
	var total time.Duration
	for _, r := range results {
		total += r.Elapsed
		c := junitCase{
			Name:  filepath.Base(r.Path),
			Class: filepath.ToSlash(filepath.Dir(r.Path)),
			Time:  seconds(r.Elapsed),
		}
		if r.Err != nil {
			message := &junitMessage{Text: r.Err.Error()}
			message.Summary, _, _ = strings.Cut(message.Text, "\n")
			if r.Status() == Failed {
				c.Failure = message
			} else {
				c.Skipped = message
			}
		}
		suite.Cases = append(suite.Cases, c)
	}
	suite.Time = seconds(total)
	text, err := xml.MarshalIndent(struct {
		XMLName xml.Name   `xml:"testsuites"`
		Suite   junitSuite `xml:"testsuite"`
	}{Suite: suite}, "", "  ")
	return []byte(xml.Header + string(text) + "\n"), err
}
