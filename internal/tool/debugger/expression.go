package debugger

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// An expression is a condition or a watch, in the syntax that shading languages take from C.
type expression func(view) (*node, error)

// precedence lists the binary operators, the loosest first.
var precedence = [][]string{
	{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"<<", ">>"},
	{"+", "-"}, {"*", "/", "%"},
}

var (
	tokenPattern = regexp.MustCompile(
		`0[xX][0-9a-fA-F]+[uU]?|(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?[uUfF]?|[\pL_][\pL\w]*|\|\||&&|[=!<>]=|<<|>>|\S`)
	namePattern   = regexp.MustCompile(`^[\pL_]`)
	numberPattern = regexp.MustCompile(`^\.?\d`)
)

// A parser keeps its first error, and gives no more tokens after it.
type parser struct {
	tokens []string
	err    error
}

func parseExpression(text string) (expression, error) {
	const longest = 4096
	if len(text) > longest {
		return nil, fmt.Errorf("an expression may have %d characters", longest)
	}
	p := &parser{tokens: tokenPattern.FindAllString(text, -1)}
	e := p.binary(0)
	if len(p.tokens) > 0 {
		p.fail(fmt.Errorf("unexpected %s", p.tokens[0]))
	}
	return e, p.err
}

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err, p.tokens = err, nil
	}
}

func (p *parser) next() string {
	if len(p.tokens) == 0 {
		p.fail(errors.New("the expression ends too soon"))
		return ""
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token
}

func (p *parser) sees(tokens ...string) bool {
	return len(p.tokens) > 0 && slices.Contains(tokens, p.tokens[0])
}

// enclosed parses an expression and the bracket that closes it.
func (p *parser) enclosed(closer string) expression {
	e := p.binary(0)
	token := p.next()
	if token != closer {
		p.fail(fmt.Errorf("want %s, not %s", closer, token))
	}
	return e
}

func (p *parser) binary(level int) expression {
	if level == len(precedence) {
		return p.unary()
	}
	left := p.binary(level + 1)
	for p.sees(precedence[level]...) {
		operator := p.next()
		left = binary(operator, left, p.binary(level+1))
	}
	return left
}

func (p *parser) unary() expression {
	if !p.sees("-", "!", "~") {
		return p.selectors(p.operand())
	}
	switch p.next() {
	case "-":
		return binary("*", constant(integer(-1)), p.unary())
	case "~":
		return binary("^", constant(integer(-1)), p.unary())
	}
	return binary("==", constant(boolean(false)), p.unary())
}

func (p *parser) operand() expression {
	token := p.next()
	switch {
	case token == "(":
		return p.enclosed(")")
	case token == "true", token == "false":
		return constant(boolean(token == "true"))
	case numberPattern.MatchString(token):
		n, err := parseLiteral(token)
		if err != nil {
			p.fail(err)
		}
		return constant(n)
	case token == "%":
		return p.result()
	case !namePattern.MatchString(token):
		p.fail(fmt.Errorf("unexpected %s", token))
	case p.sees("("):
		if functions[token] == nil {
			p.fail(fmt.Errorf("%s is not one of the functions abs, all, any, isinf, isnan and length", token))
		}
		p.next()
		return call(token, p.enclosed(")"))
	}
	return variable(token)
}

// result parses what follows the % of an ID. In %12.x, the number has taken the dot.
func (p *parser) result() expression {
	name, hasDot := strings.CutSuffix(p.next(), ".")
	if hasDot {
		p.tokens = slices.Insert(p.tokens, 0, ".")
	}
	return variable("%" + name)
}

func (p *parser) selectors(e expression) expression {
	for p.sees(".", "[") {
		if p.next() == "." {
			e = field(e, p.next())
		} else {
			e = element(e, p.enclosed("]"))
		}
	}
	return e
}

func variable(name string) expression {
	return func(v view) (*node, error) { return v.lookUp(name) }
}

// field selects a member of a struct, or swizzles a vector.
func field(of expression, name string) expression {
	return func(v view) (*node, error) {
		n, err := of(v)
		if err != nil {
			return nil, err
		}
		member := n.member(name)
		if member != nil {
			return member, nil
		}
		var components []*node
		for _, letter := range name {
			i := strings.IndexRune("xyzwrgbastpq", letter)
			if i < 0 || !isVector(n) || i%4 >= n.typ.Len {
				return nil, fmt.Errorf("%v has no member %s", n.typ, name)
			}
			components = append(components, n.part(i%4))
		}
		return vectorOf(components), nil
	}
}

func element(of, index expression) expression {
	return func(v view) (*node, error) {
		n, err := of(v)
		if err != nil {
			return nil, err
		}
		i, err := index.scalar(v)
		switch {
		case err != nil:
			return nil, err
		case !n.isComposite() || len(n.typ.Members) > 0:
			return nil, fmt.Errorf("%v cannot be indexed", n.typ)
		case i.isFloat():
			return nil, errors.New("an index must be an integer")
		case i.integer < 0 || n.typ.Len > 0 && i.integer >= int64(n.typ.Len) && n.parts[int(i.integer)] == nil:
			return nil, fmt.Errorf("index %d is outside %v", i.integer, n.typ)
		}
		return n.part(int(i.integer)), nil
	}
}
