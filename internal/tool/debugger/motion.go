package debugger

import (
	"context"
	"strings"

	"github.com/google/go-dap"
)

// threadID is that of the only thread, in which the invocations follow one another.
const threadID = 1

// A position is where the replay is stopped, with all that lasts only until it moves.
type position struct {
	at         int    // the step that is about to run
	stack      []view // nil unless it is stopped
	containers []container
}

// A motion is a way to run.
type motion struct {
	direction int
	reason    string
	arrives   func(from, to step) bool
}

var motions = map[string]motion{
	"continue":        {1, "", func(_, _ step) bool { return false }},
	"reverseContinue": {-1, "", func(_, _ step) bool { return false }},
	"stepIn":          {1, "step", func(from, to step) bool { return to.startsLine || hasLeft(from, to) }},
	"next":            {1, "step", func(from, to step) bool { return isLineAbove(from, to) || hasLeft(from, to) }},
	"stepOut":         {1, "step", hasLeft},
	"stepBack":        {-1, "step", isLineAbove},
}

var toEntry = motion{1, "entry", func(_, to step) bool { return to.startsLine }}

// isLineAbove reports whether a step starts a line, other than in a callee.
func isLineAbove(from, to step) bool {
	return to.startsLine && (to.frame.depth <= from.frame.depth || to.frame.invocation != from.frame.invocation)
}

// hasLeft reports whether the function has returned, to somewhere that can be shown.
func hasLeft(from, to step) bool {
	if to.frame.invocation != from.frame.invocation {
		return to.startsLine
	}
	return to.frame.depth < from.frame.depth && to.frame.listing.stopAt(to.in).source != nil
}

// move runs until the motion arrives, or something stops it. Going back, the first line does.
func (s *session) move(ctx context.Context, m motion) {
	steps := s.launched.steps
	from := steps[max(s.at, 0)]
	for at := s.at + m.direction; at >= 0; at += m.direction {
		if m.direction > 0 {
			s.print("stdout", s.launched.console[at-1])
		}
		if at == len(steps) || ctx.Err() != nil {
			s.at = len(steps)
			s.end()
			return
		}
		why, stops := s.interruption(at)
		if m.arrives(from, steps[at]) && (!stops || m.reason == toEntry.reason) {
			why, stops = dap.StoppedEventBody{Reason: m.reason}, true
		}
		if stops {
			s.stop(at, why)
			return
		}
	}
	first := 0
	for first < s.at && !steps[first].startsLine {
		first++
	}
	s.stop(first, dap.StoppedEventBody{Reason: toEntry.reason})
}

// interruption says whether a finding or a breakpoint stops the replay before a step.
func (s *session) interruption(at int) (why dap.StoppedEventBody, stops bool) {
	if s.launched.NoDebug {
		return why, false
	}
	findings := s.launched.findings[at]
	if s.stopsAtFindings && len(findings) > 0 {
		text := string(findings[0].Kind) + ": " + findings[0].Message
		s.print("stderr", s.findingsText(at))
		return dap.StoppedEventBody{Reason: "exception", Description: text, Text: text}, true
	}
	if !s.launched.steps[at].startsLine {
		return why, false
	}
	why.Reason = "breakpoint"
	for _, b := range s.all {
		if s.hits(b, at) {
			why.HitBreakpointIds = append(why.HitBreakpointIds, b.id)
		}
	}
	return why, len(why.HitBreakpointIds) > 0
}

func (s *session) findingsText(at int) string {
	var text strings.Builder
	for _, f := range s.launched.findings[at] {
		text.WriteString(f.String() + "\n")
	}
	return text.String()
}

func (s *session) stop(at int, why dap.StoppedEventBody) {
	s.position = position{at: at, stack: s.launched.stack(at)}
	why.ThreadId, why.AllThreadsStopped = threadID, true
	s.tell("stopped", why)
}
