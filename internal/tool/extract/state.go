package extract

import (
	"github.com/spvrun/spvrun/internal/gpu/fixed"
	"github.com/spvrun/spvrun/internal/tool/amber"
	"github.com/spvrun/spvrun/raster"
)

// describeState writes what differs from a script's defaults.
func (s *script) describeState() {
	modes, numbers, t := s.Draw.State, s.Draw.Dynamic, &s.pipeline
	var view fixed.View
	if len(numbers.Views) > 0 {
		view = numbers.Views[0]
	}
	v, scissor := view.Viewport, view.Scissor.Intersect(s.Target.Area)
	t.line("VIEWPORT %v %v SIZE %v %v MIN_DEPTH %v MAX_DEPTH %v", v.X, v.Y, v.Width, v.Height, v.MinDepth, v.MaxDepth)
	isWhole := scissor.Size() == s.Target.Area.Max
	t.lineIf(!isWhole, "SCISSOR %d %d SIZE %d %d", scissor.Min.X, scissor.Min.Y, scissor.Dx(), scissor.Dy())

	t.lineIf(modes.Topology == fixed.Patches, "PATCH_CONTROL_POINTS %d", modes.PatchVertices)
	t.lineIf(modes.Topology == fixed.Patches && modes.DomainLowerLeft, "DOMAIN_LOWER_LEFT on")
	t.lineIf(modes.Restart, "PRIMITIVE_RESTART on")
	t.lineIf(modes.Cull != 0, "CULL_MODE %s", amber.Word(amber.CullModes, modes.Cull))
	t.lineIf(modes.Clockwise, "CLOCKWISE on")
	t.lineIf(modes.DepthUnrestricted, "UNRESTRICTED_DEPTH on")
	s.describeRaster(&modes.Raster, numbers)

	output := &modes.Output
	t.lineIf(output.SampleMask != 0xff, "SAMPLE_MASK %#x", output.SampleMask)
	t.lineIf(output.SampleShading, "SAMPLE_SHADING on")
	t.lineIf(output.AlphaToCoverage, "ALPHA_TO_COVERAGE on")
	t.lineIf(output.AlphaToOne, "ALPHA_TO_ONE on")
	t.lineIf(output.Logic, "LOGIC_OP %s", amber.Word(amber.LogicOps, output.LogicOp))
	t.lineIf(numbers.BlendConstants != [4]float32{}, "BLEND_CONSTANTS %s", four(numbers.BlendConstants))
	s.describeDepth()
	if output.Stencil.Test {
		s.describeStencil("front", output.Stencil.Front, numbers.Front)
		s.describeStencil("back", output.Stencil.Back, numbers.Back)
	}
}

func (s *script) describeRaster(modes *fixed.Raster, numbers *fixed.Dynamic) {
	t := &s.pipeline
	t.lineIf(modes.Discard, "RASTERIZER_DISCARD on")
	t.lineIf(modes.PolygonMode != 0, "POLYGON_MODE %s", amber.Word(amber.PolygonModes, modes.PolygonMode))
	t.lineIf(modes.NegativeOneToOne, "NEGATIVE_ONE_TO_ONE on")
	t.lineIf(modes.ProvokingLast, "PROVOKING_LAST on")
	if modes.LineMode > raster.RectangularLines { // which are also the default lines
		t.line("LINE_MODE %s", amber.Word(amber.LineModes, modes.LineMode-raster.RectangularLines))
	}
	t.lineIf(numbers.UsableLineWidth() != 1, "LINE_WIDTH %v", numbers.UsableLineWidth())
	t.lineIf(modes.Stippled, "LINE_STIPPLE %d %#x", max(numbers.Stipple.Factor, 1), numbers.Stipple.Pattern)
}

func onOff(isOn bool) string {
	if isOn {
		return "on"
	}
	return "off"
}

func (s *script) describeDepth() {
	modes, numbers, t := s.Draw.State, s.Draw.Dynamic, &s.pipeline
	depth, bias := modes.Output.Depth, numbers.DepthBias
	t.line("DEPTH")
	t.line("  TEST %s", onOff(depth.Test))
	t.lineIf(depth.Test, "  WRITE %s", onOff(depth.Write))
	t.lineIf(depth.Test, "  COMPARE_OP %s", amber.Word(amber.CompareOps, depth.Compare))
	t.lineIf(modes.Raster.DepthClamp, "  CLAMP on")
	t.lineIf(modes.Raster.DepthClip == modes.Raster.DepthClamp, "  CLIP %s", onOff(modes.Raster.DepthClip))
	t.lineIf(depth.Bounds, "  BOUNDS_TEST on")
	t.lineIf(depth.Bounds, "  BOUNDS min %v max %v", numbers.MinDepthBound, numbers.MaxDepthBound)
	t.lineIf(bias != raster.DepthBias{}, "  BIAS constant %v clamp %v slope %v", bias.Constant, bias.Clamp, bias.Slope)
	t.line("END")
}

func (s *script) describeStencil(faces string, face fixed.StencilFace, values fixed.StencilValues) {
	t := &s.pipeline
	t.line("STENCIL %s", faces)
	t.line("  TEST on")
	t.line("  COMPARE_OP %s", amber.Word(amber.CompareOps, face.Compare))
	t.line("  FAIL_OP %s", amber.Word(amber.StencilOps, face.Fail))
	t.line("  DEPTH_FAIL_OP %s", amber.Word(amber.StencilOps, face.DepthFail))
	t.line("  PASS_OP %s", amber.Word(amber.StencilOps, face.Pass))
	t.line("  COMPARE_MASK %#x", values.CompareMask)
	t.line("  WRITE_MASK %#x", values.WriteMask)
	t.line("  REFERENCE %d", values.Reference)
	t.line("END")
}

func (s *script) describeBlend(location int, blend fixed.Blend) {
	t := &s.pipeline
	t.lineIf(blend.WriteMask != fixed.AllChannels, "WRITE_MASK LOCATION %d %#x", location, blend.WriteMask)
	if !blend.Enable {
		return
	}
	equation := func(channels string, e fixed.Equation) {
		t.line("  SRC_%s_FACTOR %s", channels, amber.Word(amber.BlendFactors, e.Src))
		t.line("  DST_%s_FACTOR %s", channels, amber.Word(amber.BlendFactors, e.Dst))
		t.line("  %s_OP %s", channels, amber.Word(amber.BlendOps, e.Op))
	}
	t.line("BLEND LOCATION %d", location)
	equation("COLOR", blend.Color)
	equation("ALPHA", blend.Alpha)
	t.line("END")
}
