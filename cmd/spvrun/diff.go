package main

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/spvrun/spvrun/internal/tool/imagediff"
)

type diffFlags struct {
	imagediff.Options
	output string
}

func newDiffCommand() *cobra.Command {
	var flags diffFlags
	cmd := &cobra.Command{
		Use:   "diff A B",
		Short: "Compare two images: how many pixels differ, by how much, and where",
		Long: `Compare two images of the same shape, in any formats, over all their levels and layers.
The exit status is 0 if they match and 1 if they do not.`,
		Example: `  spvrun diff golden.png out.png
  spvrun diff golden.png out.png --tolerance 2 --max-pixels 10 -o diff.png
  spvrun diff a.exr b.ktx2 --relative 1e-3`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return usageErrorf("diff takes two images: spvrun diff A B")
			}
			return flags.diff(cmd.OutOrStdout(), args[0], args[1])
		},
	}
	cmd.Flags().StringVarP(&flags.output, "output", "o", "",
		"draw the differences in this `file`: red, or yellow within the tolerance")
	cmd.Flags().Float64Var(&flags.Tolerance, "tolerance", 0,
		"how far a channel may be off: in 255ths, unless an image has floats or integers")
	cmd.Flags().Float64Var(&flags.Relative, "relative", 0, "also allow this share of the larger value")
	cmd.Flags().IntVar(&flags.MaxPixels, "max-pixels", 0, "how many pixels may be beyond the tolerance")
	return cmd
}

func (f diffFlags) diff(w io.Writer, pathA, pathB string) error {
	if err := f.Check(); err != nil {
		return usageErrorf("%v", err)
	}
	if f.output != "" {
		if err := checkImageOutput(f.output, pathA, pathB); err != nil {
			return err
		}
	}
	a, err := loadTexture(pathA)
	if err != nil {
		return err
	}
	b, err := loadTexture(pathB)
	if err != nil {
		return err
	}
	result, err := imagediff.Compare(a, b, f.Options)
	if err != nil {
		return fmt.Errorf("%s and %s: %w", pathA, pathB, err)
	}
	if _, err := fmt.Fprintln(w, result); err != nil {
		return err
	}
	if err := f.draw(result); err != nil || result.Match() {
		return err
	}
	return fmt.Errorf("%s and %s differ in %d of %d pixels", pathA, pathB, result.Different, result.Pixels)
}

func (f diffFlags) draw(result *imagediff.Result) error {
	if f.output == "" {
		return nil
	}
	picture, err := result.Picture()
	if err != nil {
		return err
	}
	return picture.Save(f.output)
}
