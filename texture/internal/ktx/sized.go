package ktx

// OpenGL's formats and types, which together describe uncompressed bytes.
const (
	glRed, glRG, glRGB, glRGBA                             = 0x1903, 0x8227, 0x1907, 0x1908
	glRedInteger, glRGInteger, glRGBInteger, glRGBAInteger = 0x8d94, 0x8228, 0x8d98, 0x8d99
	glAlpha, glLuminance, glLuminanceAlpha, glBGRA         = 0x1906, 0x1909, 0x190a, 0x80e1
	glDepth, glStencil, glDepthStencil                     = 0x1902, 0x1901, 0x84f9

	glByte, glUnsignedByte, glShort, glUnsignedShort = 0x1400, 0x1401, 0x1402, 0x1403
	glInt, glUnsignedInt, glFloat, glHalf, glHalfOES = 0x1404, 0x1405, 0x1406, 0x140b, 0x8d61
	glUnsignedInt8888Reversed                        = 0x8367
)

// glPixels is a format with a type.
type glPixels struct{ format, kind uint32 }

// sizedFormats gives the bytes that go with each sized internal format.
var sizedFormats = map[uint32]glPixels{
	0x8229: {glRed, glUnsignedByte}, 0x822b: {glRG, glUnsignedByte},
	0x8051: {glRGB, glUnsignedByte}, 0x8058: {glRGBA, glUnsignedByte}, 0x93a1: {glBGRA, glUnsignedByte},
	0x8fbd: {glRed, glUnsignedByte}, 0x8fbe: {glRG, glUnsignedByte}, // sRGB
	0x8c41: {glRGB, glUnsignedByte}, 0x8c43: {glRGBA, glUnsignedByte},
	0x8f94: {glRed, glByte}, 0x8f95: {glRG, glByte}, 0x8f96: {glRGB, glByte}, 0x8f97: {glRGBA, glByte},

	0x822a: {glRed, glUnsignedShort}, 0x822c: {glRG, glUnsignedShort},
	0x8054: {glRGB, glUnsignedShort}, 0x805b: {glRGBA, glUnsignedShort},
	0x8f98: {glRed, glShort}, 0x8f99: {glRG, glShort}, 0x8f9a: {glRGB, glShort}, 0x8f9b: {glRGBA, glShort},

	0x822d: {glRed, glHalf}, 0x822f: {glRG, glHalf}, 0x881b: {glRGB, glHalf}, 0x881a: {glRGBA, glHalf},
	0x822e: {glRed, glFloat}, 0x8230: {glRG, glFloat}, 0x8815: {glRGB, glFloat}, 0x8814: {glRGBA, glFloat},

	0x8231: {glRedInteger, glByte}, 0x8232: {glRedInteger, glUnsignedByte},
	0x8233: {glRedInteger, glShort}, 0x8234: {glRedInteger, glUnsignedShort},
	0x8235: {glRedInteger, glInt}, 0x8236: {glRedInteger, glUnsignedInt},
	0x8237: {glRGInteger, glByte}, 0x8238: {glRGInteger, glUnsignedByte},
	0x8239: {glRGInteger, glShort}, 0x823a: {glRGInteger, glUnsignedShort},
	0x823b: {glRGInteger, glInt}, 0x823c: {glRGInteger, glUnsignedInt},
	0x8d8f: {glRGBInteger, glByte}, 0x8d7d: {glRGBInteger, glUnsignedByte},
	0x8d89: {glRGBInteger, glShort}, 0x8d77: {glRGBInteger, glUnsignedShort},
	0x8d83: {glRGBInteger, glInt}, 0x8d71: {glRGBInteger, glUnsignedInt},
	0x8d8e: {glRGBAInteger, glByte}, 0x8d7c: {glRGBAInteger, glUnsignedByte},
	0x8d88: {glRGBAInteger, glShort}, 0x8d76: {glRGBAInteger, glUnsignedShort},
	0x8d82: {glRGBAInteger, glInt}, 0x8d70: {glRGBAInteger, glUnsignedInt},

	0x8d62: {glRGB, 0x8363},         // RGB565
	0x8056: {glRGBA, 0x8033},        // RGBA4
	0x8057: {glRGBA, 0x8034},        // RGB5_A1
	0x8059: {glRGBA, 0x8368},        // RGB10_A2
	0x906f: {glRGBAInteger, 0x8368}, // RGB10_A2UI
	0x8c3a: {glRGB, 0x8c3b},         // R11F_G11F_B10F
	0x8c3d: {glRGB, 0x8c3e},         // RGB9_E5

	0x803c: {glAlpha, glUnsignedByte}, 0x803e: {glAlpha, glUnsignedShort},
	0x8040: {glLuminance, glUnsignedByte}, 0x8042: {glLuminance, glUnsignedShort},
	0x8045: {glLuminanceAlpha, glUnsignedByte}, 0x8048: {glLuminanceAlpha, glUnsignedShort},

	0x81a5: {glDepth, glUnsignedShort}, 0x8cac: {glDepth, glFloat}, 0x8d48: {glStencil, glUnsignedByte},
	0x88f0: {glDepthStencil, 0x84fa}, 0x8cad: {glDepthStencil, 0x8dad},
}
