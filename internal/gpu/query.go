package gpu

import (
	"slices"

	"github.com/spvrun/spvrun/internal/gpu/pass"
)

// Query counts what commands do. Package pass names its counters.
type Query = pass.Query

// BeginQuery adds what the commands up to EndQuery do to q. It holds the sums for a Call that follows that.
// Any number of queries may be active at once.
func (c *Commands) BeginQuery(q *Query) {
	c.add(commandFunc(func(e *execution) error {
		e.setScope(append(slices.Clip(e.queries()), q), e.feedback())
		return nil
	}))
}

// EndQuery ends what BeginQuery began.
func (c *Commands) EndQuery(q *Query) {
	c.add(commandFunc(func(e *execution) error {
		others := slices.DeleteFunc(slices.Clone(e.queries()), func(active *Query) bool { return active == q })
		e.setScope(others, e.feedback())
		return nil
	}))
}

func (e *execution) queries() []*Query {
	if e.scope == nil {
		return nil
	}
	return e.scope.Queries
}

func (e *execution) feedback() *pass.Feedback {
	if e.scope == nil {
		return nil
	}
	return e.scope.Feedback
}

// setScope makes a new scope, since the draws so far keep the old one.
func (e *execution) setScope(queries []*Query, feedback *pass.Feedback) {
	e.scope = nil
	if len(queries) > 0 || feedback != nil {
		e.scope = &pass.Scope{Queries: queries, Feedback: feedback}
	}
}
