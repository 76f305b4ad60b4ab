package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/tool/overwrite"
	"github.com/spvrun/spvrun/texture"
)

type convertFlags struct {
	output, format string
	level, layer   int
}

func newConvertCommand() *cobra.Command {
	var flags convertFlags
	cmd := &cobra.Command{
		Use:   "convert IN[,OPTION...] -o OUT",
		Short: "Decode a texture and write it as KTX 2, PNG or OpenEXR",
		Long: `Decode a texture and write it as KTX 2, PNG or OpenEXR.

KTX 2 keeps every level, layer and face. In a PNG or OpenEXR file they become a
contact sheet, unless --level and --layer pick one.

` + textureOptionsHelp,
		Example: `  spvrun convert albedo.dds -o albedo.png
  spvrun convert sky.hdr --format srgba8 -o sky.png
  spvrun convert sky.hdr,cube,mips --format rgba16f -o sky.ktx2`,
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || flags.output == "" {
				return usageErrorf("convert takes one input and one output: spvrun convert IN -o OUT")
			}
			return flags.convert(args[0])
		},
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "the `file` to write: .ktx2, .png or .exr")
	cmd.Flags().StringVar(&flags.format, "format", "",
		"convert the texels to this `format`, such as rgba8, srgba8 or rgba16f")
	cmd.Flags().IntVar(&flags.level, "level", -1, "keep only this mip level; -1 keeps all")
	cmd.Flags().IntVar(&flags.layer, "layer", -1, "keep only this layer or face; -1 keeps all")
	return cmd
}

func (f convertFlags) convert(input string) (err error) {
	var format texture.Format
	if f.format != "" {
		if format, err = texture.ParseFormat(f.format); err != nil {
			return usageErrorf("--format: %v", err)
		}
	}
	if err := checkImageOutput(f.output); err != nil { // converting in place is allowed
		return err
	}
	tex, err := loadTexture(input)
	if err != nil {
		return err
	}
	tex, err = tex.View(f.view())
	if err == nil && format != 0 {
		tex, err = tex.Convert(format)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", input, err)
	}
	return tex.Save(f.output)
}

// checkImageOutput refuses a name under which no image can be written, or that holds one of the textures to keep.
func checkImageOutput(path string, keep ...string) error {
	if err := texture.CheckExtension(path); err != nil {
		return usageErrorf("%v", err)
	}
	var inputs []string
	for _, arg := range keep {
		files, _, _ := parseTextureArg(arg) // loading reports a bad one
		inputs = append(inputs, files...)
	}
	return overwrite.Check(path, inputs...)
}

func (f convertFlags) view() (v texture.View) {
	if f.level != -1 {
		v.FirstLevel, v.Levels = f.level, 1
	}
	if f.layer != -1 {
		v.FirstLayer, v.Layers = f.layer, 1
	}
	return v
}
