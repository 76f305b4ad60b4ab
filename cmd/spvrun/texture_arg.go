package main

import (
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spvrun/spvrun/texture"
)

const textureOptionsHelp = `Options follow a texture's file name, after commas:
  srgb, linear   read the colours as sRGB, or as they are stored
  mips           generate mip levels if the file has only one
  cube           make a cube of a cross, a strip, a 2:1 panorama or six layers
  flip           turn it upside down
  samples=N      make a multisample image of N layers, or of one repeated
Six file names make a cube: +X,-X,+Y,-Y,+Z,-Z.`

// loadTexture loads FILE[,OPTION...], or six files as a cube.
func loadTexture(arg string) (*texture.Texture, error) {
	files, opts, err := parseTextureArg(arg)
	switch {
	case err != nil:
		return nil, err
	case len(files) == 6:
		return texture.LoadCube([6]string(files), opts)
	}
	return texture.Load(files[0], opts)
}

// parseTextureArg takes options off the end until what is left names a file, which may have commas in it.
func parseTextureArg(arg string) (files []string, opts texture.Options, err error) {
	files = strings.Split(arg, ",")
	for len(files) > 1 {
		whole := strings.Join(files, ",")
		if exists(whole) {
			return []string{whole}, opts, nil
		}
		last := files[len(files)-1]
		known, err := setTextureOption(&opts, strings.ToLower(strings.TrimSpace(last)))
		switch {
		case err != nil:
			return nil, opts, err
		case known:
			files = files[:len(files)-1]
		case !strings.ContainsAny(last, `./\`) && !exists(last):
			return nil, opts, usageErrorf("%s: unknown texture option %q; the options are srgb, linear, mips, "+
				"cube, flip and samples=N", arg, last)
		case len(files) == 6:
			return files, opts, nil
		case slices.ContainsFunc(files, exists):
			return nil, opts, usageErrorf("%s: a cube takes six files (+X,-X,+Y,-Y,+Z,-Z), not %d", arg, len(files))
		default:
			return []string{strings.Join(files, ",")}, opts, nil
		}
	}
	return files, opts, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func setTextureOption(opts *texture.Options, option string) (known bool, err error) {
	switch option {
	case "srgb":
		opts.Color = texture.SRGB
	case "linear":
		opts.Color = texture.Linear
	case "mips":
		opts.Mips = true
	case "cube":
		opts.Cube = true
	case "flip":
		opts.Flip = true
	default:
		count, ok := strings.CutPrefix(option, "samples=")
		if !ok {
			return false, nil
		}
		if opts.Samples, err = strconv.Atoi(count); err != nil || opts.Samples < 1 {
			return true, usageErrorf("%s: the number of samples must be 1, 2, 4, 8 or a higher power of two", option)
		}
	}
	return true, nil
}
