package payload

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// The most that one compressed byte can stand for.
const (
	MaxZlibRatio = 1032
	MaxZstdRatio = 32768
)

// Inflate fills dst from a zlib stream that must hold exactly as much.
func Inflate(dst, src []byte) error {
	r, err := zlib.NewReader(bytes.NewReader(src))
	if err == nil {
		_, err = io.ReadFull(r, dst)
	}
	if err == nil {
		var extra [1]byte
		if _, err = io.ReadFull(r, extra[:]); errors.Is(err, io.EOF) {
			return nil
		} else if err == nil {
			err = errTooLong
		}
	}
	return fmt.Errorf("bad zlib data for %d bytes: %w", len(dst), err)
}

var errTooLong = errors.New("it holds more than the header says")

// Unzstd fills dst from Zstandard frames that must hold exactly as much.
func Unzstd(dst, src []byte) error {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
	if err != nil {
		return err
	}
	defer decoder.Close()
	out, err := decoder.DecodeAll(src, dst[:0])
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded), len(out) > len(dst):
		err = errTooLong
	case err == nil && len(out) < len(dst):
		err = io.ErrUnexpectedEOF
	case err == nil:
		if &out[0] != &dst[0] {
			copy(dst, out)
		}
		return nil
	}
	return fmt.Errorf("bad zstd data for %d bytes: %w", len(dst), err)
}
