package arm64

// An opcode is an instruction with zeros for its operands.
type opcode uint32

// Vector instructions with three operands, on four words.
const (
	add          opcode = 0x4ea08400
	sub          opcode = 0x6ea08400
	mul          opcode = 0x4ea09c00
	mla          opcode = 0x4ea09400
	umull        opcode = 0x2ea0c000
	umull2       opcode = 0x6ea0c000
	smullHalves  opcode = 0x0e60c000
	smull2Halves opcode = 0x4e60c000
	addp         opcode = 0x4ea0bc00
	and          opcode = 0x4e201c00
	bic          opcode = 0x4e601c00
	orr          opcode = 0x4ea01c00
	orn          opcode = 0x4ee01c00
	eor          opcode = 0x6e201c00
	bsl          opcode = 0x6e601c00 // d = d ? x : y
	bit          opcode = 0x6ea01c00 // d = y ? x : d
	bif          opcode = 0x6ee01c00 // d = y ? d : x
	smax         opcode = 0x4ea06400
	smin         opcode = 0x4ea06c00
	umax         opcode = 0x6ea06400
	umin         opcode = 0x6ea06c00
	umaxp        opcode = 0x6ea0a400
	sshl         opcode = 0x4ea04400 // a negative count shifts right
	ushl         opcode = 0x6ea04400
	cmeq         opcode = 0x6ea08c00
	cmgt         opcode = 0x4ea03400
	cmge         opcode = 0x4ea03c00
	cmhi         opcode = 0x6ea03400
	cmhs         opcode = 0x6ea03c00
	fadd         opcode = 0x4e20d400
	fsub         opcode = 0x4ea0d400
	fmul         opcode = 0x6e20dc00
	fdiv         opcode = 0x6e20fc00
	fmla         opcode = 0x4e20cc00
	fmls         opcode = 0x4ea0cc00
	fcmeq        opcode = 0x4e20e400
	fcmge        opcode = 0x6e20e400
	fcmgt        opcode = 0x6ea0e400
	facgt        opcode = 0x6ea0ec00
	zip1         opcode = 0x4e803800
	zip2         opcode = 0x4e807800
	uzp1         opcode = 0x4e801800
	uzp2         opcode = 0x4e805800
	tbl          opcode = 0x4e000000
	tbl4         opcode = 0x4e006000 // its table is x and the next three registers
)

// Vector instructions with two operands.
const (
	dupFirst opcode = 0x4e040400 // lane 0, to all lanes
	oddBytes opcode = 0x4f180400 // shifts each signed half right by 8
	mvn      opcode = 0x6e205800
	neg      opcode = 0x6ea0b800
	uminv    opcode = 0x6eb1a800
	fneg     opcode = 0x6ea0f800
	fabs     opcode = 0x4ea0f800
	fsqrt    opcode = 0x6ea1f800
	frintn   opcode = 0x4e218800
	frintm   opcode = 0x4e219800
	frintp   opcode = 0x4ea18800
	frintz   opcode = 0x4ea19800
	scvtf    opcode = 0x4e21d800
	fcvtzs   opcode = 0x4ea1b800
	fcvtns   opcode = 0x4e21a800
	fcvtl    opcode = 0x0e217800
	fcvtn    opcode = 0x0e216800
	xtn      opcode = 0x0e612800 // words to halves
	xtnWide  opcode = 0x0ea12800 // double words to words
	uxtl     opcode = 0x2f10a400 // halves to words
	uxtWide  opcode = 0x2f20a400 // words to double words
)

// wide turns a floating-point instruction or a zip into that on 64-bit elements.
const wide opcode = 1 << 22

// Vector shifts by a constant.
const (
	shl  opcode = 0x4f005400
	sshr opcode = 0x4f000400
	ushr opcode = 0x6f000400
)

// Moves between general and vector registers.
const (
	dup      opcode = 0x4e040c00
	dupX     opcode = 0x4e080c00
	umovWord opcode = 0x0e043c00 // lane 0
	umovLow  opcode = 0x4e083c00 // lanes 0 and 1
	umovHigh opcode = 0x4e183c00 // lanes 2 and 3
)

// Loads and stores at the address in a register.
const (
	ld1Lane opcode = 0x0d400000
	st1Lane opcode = 0x0d000000
	ld1r    opcode = 0x4d40c800 // a word, to all lanes
	ld1x4   opcode = 0x4c402000 // four vectors, to consecutive registers

	thenAdvance opcode = 0x009f0000 // moves the address register past what was transferred
)

// A transfer is a load or store with an offset, which is encoded in units of its size.
type transfer struct {
	opcode
	size uint32
}

var (
	ldrQ = transfer{0x3dc00000, 16}
	strQ = transfer{0x3d800000, 16}
	ldrX = transfer{0xf9400000, 8}
	strX = transfer{0xf9000000, 8}
	ldrS = transfer{0xbd400000, 4}
	ldrW = transfer{0xb9400000, 4}
	strW = transfer{0xb9000000, 4}
)

// Instructions on general registers. Those that end in W work on 32 bits, and clear the rest.
const (
	addX       opcode = 0x8b000000
	addW       opcode = 0x0b000000
	addLowX    opcode = 0x8b204000 // adds y's low word
	addHighX   opcode = 0x8b408000 // adds y's high word
	addImmX    opcode = 0x91000000
	subsW      opcode = 0x6b000000
	bicSignW   opcode = 0x0aa07c00 // clears x if y is negative
	cselX      opcode = 0x9a800000
	cselW      opcode = 0x1a800000
	movzW      opcode = 0x52800000
	movkHighW  opcode = 0x72a00000
	ldxrW      opcode = 0x885f7c00
	stxrW      opcode = 0x88007c00 // y gets 0 if it stored
	adr        opcode = 0x10000000
	adrp       opcode = 0x90000000
	br         opcode = 0xd61f0000
	ret        opcode = 0xd65f03c0
	b          opcode = 0x14000000
	bCond      opcode = 0x54000000
	cbz        opcode = 0xb4000000
	cbnz       opcode = 0xb5000000
	tbz        opcode = 0x36000000
	timesPages opcode = 1 << 22 // addImmX's constant counts 4096 bytes
)

// shifted is for addX and addW: y is shifted left first.
func shifted(n int) opcode { return opcode(n) << 10 }

// Conditions, for bCond.
const negative, greater opcode = 4, 12

// ifNotHigher is the condition of a csel that takes x if an unsigned comparison gave lower or the same.
const ifNotHigher opcode = 9 << 12
