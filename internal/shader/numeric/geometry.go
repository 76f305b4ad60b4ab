package numeric

import "github.com/spvrun/spvrun/internal/shader/grammar"

// dotStrided sums x[i × stride] × y[i] over all of y, in ascending order with fused multiply-adds.
func dotStrided(x []Scalar, stride int, y []Scalar) Scalar {
	sum := Mul(x[0], y[0])
	for i := 1; i < len(y); i++ {
		sum = mulAdd(x[i*stride], y[i], sum)
	}
	return sum
}

func dot(x, y []Scalar) Scalar { return dotStrided(x, 1, y) }

func dotProduct(in *Instruction, dst []Scalar) []Scalar {
	return append(dst, dot(in.Operands[0], in.Operands[1]))
}

func norm(v []Scalar) Scalar {
	if len(v) == 1 {
		return abs(v[0])
	}
	return sqrt(dot(v, v))
}

func length(in *Instruction, dst []Scalar) []Scalar { return append(dst, norm(in.Operands[0])) }

func distance(in *Instruction, dst []Scalar) []Scalar {
	difference := make([]Scalar, 0, maxSide)
	for i, x := range in.Operands[0] {
		difference = append(difference, Sub(x, in.Operands[1][i]))
	}
	return append(dst, norm(difference))
}

func normalize(in *Instruction, dst []Scalar) []Scalar {
	v := in.Operands[0]
	if len(v) == 1 {
		return append(dst, div(v[0], abs(v[0])))
	}
	scale := inverseSqrt(dot(v, v))
	for _, x := range v {
		dst = append(dst, Mul(x, scale))
	}
	return dst
}

// crossTerm is a × b − c × d. It is not fused, so that equal products cancel.
func crossTerm(a, b, c, d Scalar) Scalar { return Sub(Mul(a, b), Mul(c, d)) }

func cross(in *Instruction, dst []Scalar) []Scalar {
	x, y := in.Operands[0], in.Operands[1]
	if len(x) != 3 {
		return dst
	}
	return append(dst, crossTerm(x[1], y[2], y[1], x[2]), crossTerm(x[2], y[0], y[2], x[0]),
		crossTerm(x[0], y[1], y[0], x[1]))
}

func faceForward(in *Instruction, dst []Scalar) []Scalar {
	facing := isNegative(dot(in.Operands[2], in.Operands[1]))
	for _, n := range in.Operands[0] {
		dst = append(dst, Select(facing, n, neg(n)))
	}
	return dst
}

// reflect is I − 2 × dot(N, I) × N.
func reflect(in *Instruction, dst []Scalar) []Scalar {
	incident, normal := in.Operands[0], in.Operands[1]
	scale := Mul(dot(normal, incident), normal[0].number(-2))
	for i, n := range normal {
		dst = append(dst, mulAdd(scale, n, incident[i]))
	}
	return dst
}

// refract is η × I − (η × dot(N, I) + √k) × N for k = 1 − η² × (1 − dot(N, I)²), and zero if k is negative.
func refract(in *Instruction, dst []Scalar) []Scalar {
	incident, normal := in.Operands[0], in.Operands[1]
	eta := resizeFloat(in.Operands[2][0], normal[0].Type, grammar.FPRoundingModeRTE)
	cos, one := dot(normal, incident), eta.number(1)
	k := mulAdd(neg(Mul(eta, eta)), mulAdd(neg(cos), cos, one), one)
	scale := neg(mulAdd(eta, cos, sqrt(k)))
	reflectsTotally := isNegative(k)
	for i, n := range normal {
		dst = append(dst, Select(reflectsTotally, eta.number(0), mulAdd(scale, n, Mul(eta, incident[i]))))
	}
	return dst
}
