package main

import (
	"math"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spvrun/spvrun/internal/load/frontend"
	"github.com/spvrun/spvrun/internal/shader/lower"
	"github.com/spvrun/spvrun/internal/tool/job"
	"github.com/spvrun/spvrun/interp"
	"github.com/spvrun/spvrun/pipeline"
	"github.com/spvrun/spvrun/state"
)

func addShaderFlags(cmd *cobra.Command, s *job.Spec) {
	f := cmd.Flags()
	f.StringVar(&s.Vert, "vert", "", "the vertex shader's `FILE`")
	f.StringVar(&s.Tesc, "tesc", "", "the tessellation control (hull) shader's `FILE`")
	f.StringVar(&s.Tese, "tese", "", "the tessellation evaluation (domain) shader's `FILE`")
	f.StringVar(&s.Geom, "geom", "", "the geometry shader's `FILE`")
	f.StringVar(&s.Frag, "frag", "",
		"the fragment shader's `FILE`, or a Shadertoy's JSON or folder; alone, it covers the target")
	f.StringVar(&s.Comp, "comp", "", "the compute shader's `FILE`")
	f.StringArrayVar(&s.Entries, "entry", nil, "the `NAME` of the entry point, where a stage has several")
	addFlag(cmd, "spec", "set a specialization constant: `ID=VALUE`, or by its name", parsePair, intoList(&s.Constants))
	addFlag(cmd, "groups", "the workgroups to dispatch: `X[,Y[,Z]]` (default 1,1,1)", parseGroups, into(&s.Groups))
}

// addSourceFlags adds the flags that say how source is compiled.
func addSourceFlags(cmd *cobra.Command, o *frontend.Options) {
	f := cmd.Flags()
	f.StringArrayVarP(&o.Defines, "define", "D", nil, "define a macro: `NAME[=VALUE]`")
	f.StringArrayVarP(&o.IncludeFolders, "include", "I", nil, "look for included files in a `FOLDER` too")
	addChoice(cmd, "lang", "the `LANGUAGE`, where the file's name does not tell it", []choice[frontend.Language]{
		{"glsl", frontend.GLSL}, {"hlsl", frontend.HLSL}, {"wgsl", frontend.WGSL}, {"slang", frontend.Slang},
	}, into(&o.Language))
	f.StringVar(&o.Compiler, "compiler", "", "the `PROGRAM` to compile with (default: the first on PATH that suits)")
}

func addResourceFlags(cmd *cobra.Command, s *job.Spec) {
	addFlag(cmd, "tex", "bind a texture: `[SLOT=]FILE`[,OPTION...], or [SLOT=]blank:WxH[xD][,FORMAT]",
		parseTexture, intoList(&s.Textures))
	addFlag(cmd, "sampler", "set sampler state, for a slot or for all: "+
		"`[SLOT=]K=V,...` such as filter=nearest,wrap=clamp",
		parseSampler, intoList(&s.Samplers))
	addFlag(cmd, "buf", "bind a buffer: `SLOT=FILE` (raw, or JSON), or SLOT=zero:BYTES", parseBuffer,
		intoList(&s.Buffers))
	addFlag(cmd, "address", "point a member at a buffer: `NAME=FILE`, or NAME=zero:BYTES",
		parseBuffer, intoList(&s.Addressed))
	addFlag(cmd, "set", "set a member of a block: `NAME=VALUE`, such as light.dir=0,1,0", parsePair,
		intoList(&s.Values))
	addFlag(cmd, "push", "read the push constants from `FILE` (raw, or JSON)", parsePush, intoPointer(&s.Push))
	cmd.Flags().BoolVar(&s.Options.StandIns, "auto", false, "give whatever is unbound a test pattern or zeros")
}

func addDrawFlags(cmd *cobra.Command, s *job.Spec) {
	addFlag(cmd, "vertices", "draw `N` vertices (default 3)", between(0, math.MaxInt32), intoPointer(&s.Vertices))
	addFlag(cmd, "instances", "draw `N` instances (default 1)", between(0, math.MaxInt32), intoPointer(&s.Instances))
	addChoice(cmd, "topology", "the `KIND` of primitives", []choice[state.Topology]{
		{"triangles", state.Triangles}, {"triangle-strip", state.TriangleStrip}, {"triangle-fan", state.TriangleFan},
		{"points", state.Points}, {"lines", state.Lines}, {"line-strip", state.LineStrip},
		{"lines-adjacency", state.LinesWithAdjacency}, {"line-strip-adjacency", state.LineStripWithAdjacency},
		{"triangles-adjacency", state.TrianglesWithAdjacency},
		{"triangle-strip-adjacency", state.TriangleStripWithAdjacency},
	}, intoPointer(&s.Topology))
	addFlag(cmd, "patch", "`N` vertices in a patch (default: as many as --tesc puts out)",
		between(1, lower.MaxPatchVertices), into(&s.Patch))
	addChoice(cmd, "depth", "test and write depth, with `OP`",
		named(state.Never, state.Less, state.Equal, state.LessEqual,
			state.Greater, state.NotEqual, state.GreaterEqual, state.Always), intoPointer(&s.Depth))
	addFlag(cmd, "depth-bias", "add to the depth of triangles: `CONSTANT[,SLOPE[,CLAMP]]`",
		parseDepthBias, into(&s.DepthBias))
	addChoice(cmd, "cull", "the `FACES` to drop", []choice[state.Cull]{
		{"none", state.CullNone}, {"front", state.CullFront}, {"back", state.CullBack},
	}, into(&s.Cull))
	addChoice(cmd, "blend", "the blend `MODE`", []choice[state.Blend]{
		{"none", state.Blend{}}, {"alpha", state.AlphaBlend()}, {"add", state.AddBlend()},
	}, into(&s.Blend))
}

func addTargetFlags(cmd *cobra.Command, s *job.Spec) {
	addFlag(cmd, "size", "the target's size, `WxH` (default 512x512, or 1024x512 for a panorama)",
		parseSize, into(&s.Size))
	addChoice(cmd, "samples", "`N` samples in a pixel", numbers(1, 2, 4, 8), into(&s.Samples))
	addFlag(cmd, "format", "set a format, `[TARGET=]FORMAT`: rgba8 (default), srgba8, rgba16f, rgba32f, d16, ...",
		parseTargetFormat, intoMap(&s.Formats))
	addFlag(cmd, "clear", "start from a colour, `[TARGET=]R,G,B,A` (default 0,0,0,0), or from depth=Z",
		parseClear, intoMap(&s.Clears))
	addFlag(cmd, "load", "start from an image: `[TARGET=]FILE`, or blank:WxH[,FORMAT][,cube][,mips]",
		parseLoad, intoList(&s.Loads))
	addFlag(cmd, "layer", "draw into layer `N` of what is loaded, or into a face such as +x",
		parseLayer, intoPointer(&s.Layer))
	addFlag(cmd, "level", "draw into mip level `N` of what is loaded", between(0, math.MaxInt32), intoPointer(&s.Level))
}

func addSequenceFlags(cmd *cobra.Command, s *job.Spec) {
	addFlag(cmd, "time", "the shader's clock, in `SECONDS`", parseFinite, intoPointer(&s.Time))
	addFlag(cmd, "frames", "write `N` frames: as numbered files, or as one .apng, .gif or stream",
		between(1, maxFrames), into(&s.Frames))
	addFlag(cmd, "skip", "first run `N` frames without writing them", between(0, maxFrames), into(&s.Skip))
	addFlag(cmd, "fps", "`N` frames in a second of the clock (default 30)", parsePositive, into(&s.FPS))
}

// maxFrames keeps the number of a frame, after as many skipped ones, within 32 bits.
const maxFrames = math.MaxInt32 / 2

func addResultFlags(cmd *cobra.Command, s *job.Spec) {
	addFlag(cmd, "save", "write a buffer (raw, or .json), an image or a target: `SLOT=FILE`",
		parsePair, intoList(&s.Saves))
	addFlag(cmd, "bench", "run `N` more times, and print the timings as JSON",
		between(1, math.MaxInt32), into(&s.Bench))
	cmd.Flags().BoolVar(&s.Scaling, "scaling", false,
		"with --bench, time each task and compute the frame's time on --threads cores")
}

func addDebugFlags(cmd *cobra.Command, s *job.Spec) {
	choose := func(v invocation) { s.Debug.Chosen, s.Debug.Stage = &v.id, v.stage }
	trace := func(v invocation) {
		choose(v)
		s.Debug.Trace = true
	}
	addFlag(cmd, "trace",
		"print each step of one pixel or invocation, `X,Y[,Z]`, or of another stage's, as in vertex:INDEX",
		parseInvocation, trace)
	addNarrowingFlags(cmd, &s.Debug.Only)
	addFlag(cmd, "printf", "show debugPrintfEXT for one invocation only, `X,Y[,Z]` as in --trace",
		parseInvocation, choose)
	cmd.Flags().BoolVar(&s.Debug.Check, "check", false,
		"report undefined behaviour and the birth of NaNs; -o paints their pixels magenta")
	addAcceptFlags(cmd, &s.Debug.Accept, &s.AcceptFiles)
	cmd.Flags().BoolVar(&s.JSON, "json", false, "print traces, findings and debugPrintfEXT as JSON")
}

// addEngineFlags adds the flags that say how shaders run.
func addEngineFlags(cmd *cobra.Command, o *pipeline.Options) {
	addChoice(cmd, "engine", "the `ENGINE`, which changes speed and never results",
		named(pipeline.Auto, pipeline.Interpreter, pipeline.AVX2, pipeline.AVX512, pipeline.NEON), into(&o.Engine))
	addFlag(cmd, "threads", "use `N` threads (default: one for each CPU)",
		between(0, pipeline.MaxThreads), into(&o.Threads))
	addChoice(cmd, "subgroup-size", "`N` invocations in a subgroup (default 32)",
		numbers(4, 8, 16, 32, 64), into(&o.SubgroupSize))
	addFlag(cmd, "max-loops",
		"fail if an invocation makes more than `N` loop iterations (default "+
			strconv.Itoa(pipeline.DefaultMaxLoops)+")",
		between(1, math.MaxInt32), into(&o.MaxLoops))
	cmd.Flags().BoolFunc("dump-ir", "list each lane program on standard error as it is made", func(value string) error {
		wanted, err := strconv.ParseBool(value)
		if wanted {
			interp.DumpTo(cmd.ErrOrStderr())
		}
		return err
	})
}
