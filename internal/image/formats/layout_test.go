package formats

import "testing"

func named(t testing.TB, name string) Layout {
	t.Helper()
	l, ok := Named(name)
	if !ok {
		t.Fatalf("no format %s", name)
	}
	return l
}

func TestLayouts(t *testing.T) {
	tests := []struct {
		name     string
		number   uint32
		bytes    int
		channels [4]Channel
	}{
		{"R4G4_UNORM_PACK8", 1, 1, [4]Channel{{4, 4, UNorm}, {0, 4, UNorm}}},
		{"R5G6B5_UNORM_PACK16", 4, 2, [4]Channel{{11, 5, UNorm}, {5, 6, UNorm}, {0, 5, UNorm}}},
		{"B8G8R8A8_SRGB", 50, 4, [4]Channel{{16, 8, SRGB}, {8, 8, SRGB}, {0, 8, SRGB}, {24, 8, UNorm}}},
		{"A2R10G10B10_SINT_PACK32", 63, 4, [4]Channel{{20, 10, SInt}, {10, 10, SInt}, {0, 10, SInt}, {30, 2, SInt}}},
		{"R16G16B16_SFLOAT", 90, 6, [4]Channel{{0, 16, SFloat}, {16, 16, SFloat}, {32, 16, SFloat}}},
		{"R64G64_UINT", 113, 16, [4]Channel{{0, 64, UInt}, {64, 64, UInt}}},
		{"B10G11R11_UFLOAT_PACK32", 122, 4, [4]Channel{{0, 11, UFloat}, {11, 11, UFloat}, {22, 10, UFloat}}},
		{"E5B9G9R9_UFLOAT_PACK32", 123, 4, [4]Channel{{0, 9, UFloat}, {9, 9, UFloat}, {18, 9, UFloat}}},
		{"X8_D24_UNORM_PACK32", 125, 4, [4]Channel{{0, 24, UNorm}}},
		{"D16_UNORM_S8_UINT", 128, 4, [4]Channel{{0, 16, UNorm}, {16, 8, UInt}}},
		{"D24_UNORM_S8_UINT", 129, 4, [4]Channel{{8, 24, UNorm}, {0, 8, UInt}}},
		{"D32_SFLOAT_S8_UINT", 130, 8, [4]Channel{{0, 32, SFloat}, {32, 8, UInt}}},
		{"R10X6G10X6_UNORM_2PACK16", 1000156008, 4, [4]Channel{{6, 10, UNorm}, {22, 10, UNorm}}},
		{"A8_UNORM", 1000470001, 1, [4]Channel{3: {0, 8, UNorm}}},
	}
	for _, tt := range tests {
		if l, _ := Lookup(tt.number); l.Name != tt.name || l.Bytes != tt.bytes || l.Channels != tt.channels {
			t.Errorf("format %d is %+v, want %+v", tt.number, l, tt)
		}
	}
	for _, number := range []uint32{0, 131, 1 << 31} {
		if l, ok := Lookup(number); ok {
			t.Errorf("format %d is %s, want none", number, l.Name)
		}
	}
}

func TestChannelsAreDisjoint(t *testing.T) {
	for _, l := range All() {
		for word := 0; word < l.Words() && !l.SharedExponent; word++ {
			var seen uint32
			for c := range 4 {
				if mask := l.Mask(word, 1<<c); seen&mask != 0 {
					t.Errorf("%s: channel %d overlaps another", l.Name, c)
				} else {
					seen |= mask
				}
			}
			if seen == 0 || seen != l.Mask(word, 15) {
				t.Errorf("%s: word %d has channels in %#x, but the mask %#x", l.Name, word, seen, l.Mask(word, 15))
			}
		}
	}
}

// The first rows are from Vulkan, "Required Format Support".
func TestFeatures(t *testing.T) {
	const drawable = ColorAttachment | ColorAttachmentBlend | BlitDestination
	tests := []struct {
		name       string
		has, lacks Features
	}{
		{"R8G8B8A8_UNORM", readable | FilterLinear | drawable | StorageImage | StorageTexelBuffer | VertexBuffer, 0},
		{"B8G8R8A8_SRGB", readable | FilterLinear | drawable, StorageImage | VertexBuffer},
		{"R32_UINT", StorageImageAtomic | StorageTexelBufferAtomic, FilterLinear | ColorAttachmentBlend},
		{"D16_UNORM", readable | DepthStencilAttachment, ColorAttachment | UniformTexelBuffer},
		{"R8G8_USCALED", VertexBuffer, ^VertexBuffer},
		{"A2B10G10R10_SINT_PACK32", SampledImage | VertexBuffer, StorageImage | StorageTexelBuffer},
	}
	for _, tt := range tests {
		l := named(t, tt.name)
		if got := l.OptimalFeatures() | l.BufferFeatures(); got&tt.has != tt.has || got&tt.lacks != 0 {
			t.Errorf("%s lacks %#x, and should not have %#x", tt.name, tt.has&^got, got&tt.lacks)
		}
	}
}
