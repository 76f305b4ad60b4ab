package x86

// Vector instructions, with the same encoding under VEX and EVEX unless a comment says otherwise.
const (
	vmovups      = t0F | 0x10
	vmovupsStore = t0F | 0x11
	vmovd        = p66 | t0F | 0x6e | partial
	vmovdStore   = p66 | t0F | 0x7e | partial
	vmovq        = pF3 | t0F | 0x7e | w1 | partial
	vmovhps      = t0F | 0x16 | partial
	vinsertf128  = p66 | t0F3A | 0x18 | partial
	vextractf128 = p66 | t0F3A | 0x19 | partial
	vinsertf256  = p66 | t0F3A | 0x1a | partial // EVEX only
	vextractf256 = p66 | t0F3A | 0x1b | partial // EVEX only
	vpbroadcastb = p66 | t0F38 | 0x78 | partial
	vpbroadcastw = p66 | t0F38 | 0x79 | partial
	vpmovdb      = pF3 | t0F38 | 0x31 | partial // EVEX only
	vpmovdw      = pF3 | t0F38 | 0x33 | partial // EVEX only
	vpbroadcastd = p66 | t0F38 | 0x58 | partial
	vpbroadcastq = p66 | t0F38 | 0x59 | partial // EVEX wants w1
	vgatherdps   = p66 | t0F38 | 0x92 | partial | vectorIndex

	vpaddd     = p66 | t0F | 0xfe
	vpsubd     = p66 | t0F | 0xfa
	vpaddw     = p66 | t0F | 0xfd
	vpsubw     = p66 | t0F | 0xf9
	vpavgw     = p66 | t0F | 0xe3
	vpminuw    = p66 | t0F38 | 0x3a
	vpmaddwd   = p66 | t0F | 0xf5
	vpmulld    = p66 | t0F38 | 0x40
	vpmuludq   = p66 | t0F | 0xf4 | w1
	vpand      = p66 | t0F | 0xdb
	vpandn     = p66 | t0F | 0xdf
	vpor       = p66 | t0F | 0xeb
	vpxor      = p66 | t0F | 0xef
	vpsllvd    = p66 | t0F38 | 0x47
	vpsrlvd    = p66 | t0F38 | 0x45
	vpsravd    = p66 | t0F38 | 0x46
	vpshiftd   = p66 | t0F | 0x72   // by a constant; the register field picks the kind
	vpshiftw   = p66 | t0F | 0x71   // the same on halves
	vpshldd    = p66 | t0F3A | 0x71 // VBMI2
	vpminsd    = p66 | t0F38 | 0x39
	vpmaxsd    = p66 | t0F38 | 0x3d
	vpminud    = p66 | t0F38 | 0x3b
	vpmaxud    = p66 | t0F38 | 0x3f
	vpcmpeqd   = p66 | t0F | 0x76
	vpcmpgtd   = p66 | t0F | 0x66
	vpcmpd     = p66 | t0F3A | 0x1f // EVEX only
	vpcmpud    = p66 | t0F3A | 0x1e // EVEX only
	vptestmd   = p66 | t0F38 | 0x27 // EVEX only
	vptestnmd  = pF3 | t0F38 | 0x27 // EVEX only
	vpternlogd = p66 | t0F3A | 0x25 // EVEX only
	vptest     = p66 | t0F38 | 0x17 // VEX only

	vaddps       = t0F | 0x58
	vaddss       = pF3 | t0F | 0x58 | partial
	vucomiss     = t0F | 0x2e | partial
	vsubps       = t0F | 0x5c
	vmulps       = t0F | 0x59
	vdivps       = t0F | 0x5e
	vsqrtps      = t0F | 0x51
	vminps       = t0F | 0x5d
	vmaxps       = t0F | 0x5f
	vcmpps       = t0F | 0xc2
	vroundps     = p66 | t0F3A | 0x08
	vroundpd     = p66 | t0F3A | 0x09 | w1
	vfmadd132ps  = p66 | t0F38 | 0x98 // the other orders follow at steps of 0x10
	vfmsub132ps  = p66 | t0F38 | 0x9a
	vfnmadd132ps = p66 | t0F38 | 0x9c
	onDoubles    = p66 | w1 // turns an instruction on floats into its twin on doubles

	vcvtdq2ps  = t0F | 0x5b
	vcvtps2dq  = p66 | t0F | 0x5b
	vcvttps2dq = pF3 | t0F | 0x5b
	vcvtps2pd  = t0F | 0x5a | partial
	vcvtpd2ps  = p66 | t0F | 0x5a | w1
	vcvtph2ps  = p66 | t0F38 | 0x13 | partial
	vcvtps2ph  = p66 | t0F3A | 0x1d | partial
	vpmovzxwd  = p66 | t0F38 | 0x33 | partial
	vpmovzxdq  = p66 | t0F38 | 0x35 | partial

	vpshufb   = p66 | t0F38 // opcode 0
	vpshufd   = p66 | t0F | 0x70
	vshufps   = t0F | 0xc6
	vunpcklps = t0F | 0x14
	vunpckhps = t0F | 0x15
	vpermilps = p66 | t0F38 | 0x0c
	valignd   = p66 | t0F3A | 0x03 // EVEX only
	vpermd    = p66 | t0F38 | 0x36
	vpermq    = p66 | t0F3A | w1        // opcode 0
	vpermw    = p66 | t0F38 | 0x8d | w1 // EVEX only
	vpermt2d  = p66 | t0F38 | 0x7e      // EVEX only
	vpermi2d  = p66 | t0F38 | 0x76      // EVEX only
	vblendmps = p66 | t0F38 | 0x65      // EVEX only
	vblendvps = p66 | t0F3A | 0x4a      // VEX only
	vpblendd  = p66 | t0F3A | 0x02      // VEX only
	vmovmskps = t0F | 0x50              // VEX only
)

// Instructions on mask registers, all VEX.
const (
	kmovw      = t0F | 0x90
	kmovwStore = t0F | 0x91
	kmovwToGPR = t0F | 0x93
	kandw      = t0F | 0x41
	kandnw     = t0F | 0x42
	knotw      = t0F | 0x44
	korw       = t0F | 0x45
	kxnorw     = t0F | 0x46
	kxorw      = t0F | 0x47
	kortestw   = t0F | 0x98
	kshiftrw   = p66 | t0F3A | 0x30 | w1
)

// blsr clears the lowest bit of a general register. It is VEX too.
const blsr = t0F38 | 0xf3

// Scalar instructions. All but the stores write their register operand.
const (
	add         scalarOp = 0x03
	or          scalarOp = 0x0b
	and         scalarOp = 0x23
	sub         scalarOp = 0x2b
	xor         scalarOp = 0x33
	cmp         scalarOp = 0x3b
	test        scalarOp = 0x85
	mov         scalarOp = 0x8b
	movStore    scalarOp = 0x89
	movByte     scalarOp = 0x88
	lea         scalarOp = 0x8d
	movsxd               = quadWords | 0x63
	movzxByte            = escape0F | 0xb6
	movzxHalf            = escape0F | 0xb7
	cmov                 = escape0F | 0x40
	lockCmpxchg          = prefixLock | escape0F | 0xb1
	highestBit           = escape0F | 0xbd
	tzcnt                = prefixF3 | escape0F | 0xbc
)

// Predicates of comparisons.
const (
	equal, lessThan, lessEqual, unordered, notEqual = 0, 1, 2, 3, 4
	notLess, notLessEqual                           = 5, 6
	greaterEqual, greaterThan                       = 13, 14 // of floats
)

// Fields of vpshiftd.
const rotateLeft, shiftRight, shiftArithmetic, shiftLeft reg = 1, 2, 4, 6 // EVEX only has the first

// Selectors of vshufps.
const evenWords, oddWords, lowPairs, highPairs = 0x88, 0xdd, 0x44, 0xee
