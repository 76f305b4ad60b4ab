package subgroup

import (
	"cmp"
	"fmt"

	"github.com/spvrun/spvrun/internal/base/unsupported"
	"github.com/spvrun/spvrun/internal/shader/grammar"
	"github.com/spvrun/spvrun/internal/shader/numeric"
	"github.com/spvrun/spvrun/interp/ir"
	"github.com/spvrun/spvrun/spirv"
)

// A call reads one instruction's operands in order. After an error it gives harmless stand-ins.
type call struct {
	Group
	in      *spirv.Instruction
	lookUp  Operands
	standIn []numeric.Scalar // if set, replaces the value operand
	read    int
	err     error
}

func (c *call) fail(format string, args ...any) {
	if c.err == nil {
		c.err = fmt.Errorf("%v %s", c.in.Op, fmt.Sprintf(format, args...))
	}
}

func (c *call) refuse(operation grammar.GroupOperation) {
	c.err = cmp.Or(c.err, unsupported.Feature("%v with %v", c.in.Op, operation))
}

func (c *call) more() bool { return c.read < len(c.in.Args) }

func (c *call) literal() uint32 {
	if !c.more() {
		c.fail("has too few operands")
		return 0
	}
	c.read++
	return c.in.Args[c.read-1]
}

// operand reads a value. If ok refuses its type and size, it returns size zeros of type fallback.
func (c *call) operand(want string, fallback numeric.Type, size int,
	ok func(t numeric.Type, size int) bool) []numeric.Scalar {
	var v []numeric.Scalar
	present := c.more()
	id := c.literal()
	if present {
		v = c.lookUp(spirv.ID(id))
	}
	t := numeric.CommonType(v)
	if t != 0 && ok(t, len(v)) {
		return v
	}
	c.fail("needs %s as operand %d", want, c.read)
	zeros := make([]numeric.Scalar, size)
	for i := range zeros {
		zeros[i] = numeric.Const(c.Builder, fallback, 0)
	}
	return zeros
}

func (c *call) value() []numeric.Scalar {
	if c.standIn != nil {
		c.read++
		return c.standIn
	}
	return c.operand("a scalar or vector", numeric.Int32, 1, func(numeric.Type, int) bool { return true })
}

func (c *call) predicate() ir.Bool {
	return c.operand("a bool", numeric.Bool, 1, func(t numeric.Type, n int) bool {
		return t == numeric.Bool && n == 1
	})[0].Bool()
}

func (c *call) index() ir.Int {
	return c.operand("an integer", numeric.Int32, 1, func(t numeric.Type, n int) bool {
		return t.IsInt() && n == 1
	})[0].Uint()
}

func (c *call) constant(what string) uint32 {
	n, ok := c.index().Constant()
	if !ok {
		c.fail("needs a constant as %s", what)
	}
	return n
}

// clusterSize reads a cluster size. One above the subgroup's size means the whole subgroup.
func (c *call) clusterSize() int {
	n := c.constant("the cluster size")
	if n == 0 || n&(n-1) != 0 {
		c.fail("has cluster size %d, which is not a power of two", n)
		return 1
	}
	return int(min(n, uint32(c.Size)))
}

func truth(x ir.Bool) []numeric.Scalar { return []numeric.Scalar{numeric.OfBool(x)} }

// integer returns signed x in the result's integer type.
func (c *call) integer(x ir.Int) []numeric.Scalar {
	t := numeric.TypeOf(c.in.Type)
	if !t.IsInt() {
		return nil
	}
	return []numeric.Scalar{numeric.FromBits(t, x, x.SarConst(31))}
}
