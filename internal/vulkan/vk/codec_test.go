package vk

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"reflect"
	"testing"
)

// linkTypes has one with numbers, one with a chain of its own, one with a slice and one with strings.
var linkTypes = []Link{
	(*SemaphoreTypeCreateInfo)(nil), (*PhysicalDeviceFeatures2)(nil),
	(*TimelineSemaphoreSubmitInfo)(nil), (*PhysicalDeviceDriverProperties)(nil),
}

func randomize(r *rand.Rand, v reflect.Value, depth int) {
	switch {
	case v.CanUint():
		v.SetUint(r.Uint64())
	case v.CanInt():
		v.SetInt(r.Int64())
	case v.CanFloat():
		v.SetFloat(r.Float64())
	}
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(r.IntN(2) == 0)
	case reflect.String:
		v.SetString("abcde"[:r.IntN(6)])
	case reflect.Struct:
		for _, field := range v.Fields() {
			randomize(r, field, depth)
		}
	case reflect.Interface:
		v.Set(reflect.New(reflect.TypeOf(linkTypes[r.IntN(len(linkTypes))]).Elem()))
		randomize(r, v.Elem().Elem(), depth+1)
	case reflect.Pointer:
		if r.IntN(3) > 0 {
			v.Set(reflect.New(v.Type().Elem()))
			randomize(r, v.Elem(), depth)
		}
	case reflect.Slice:
		if n := r.IntN(3); n > 0 && depth < 2 {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			randomize(r, v.Index(i), depth)
		}
	}
}

func randomCommand(r *rand.Rand, op Op) Command {
	c := op.New()
	randomize(r, reflect.ValueOf(c).Elem(), 0)
	return c
}

func TestEveryCommandSurvivesTheStream(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for op := range Op(OpCount) {
		for range 5 {
			sent := randomCommand(r, op)
			request := AppendRequest(nil, sent)
			got, err := DecodeRequest(op, request)
			if err == nil {
				err = DecodeReply(got, AppendReply(nil, sent))
			}
			if err != nil || !reflect.DeepEqual(got, sent) {
				t.Fatalf("%v: sent %+v, got %+v, %v", op, sent, got, err)
			}
			if _, err := DecodeRequest(op, request[:r.IntN(len(request))]); err == nil {
				t.Fatalf("%v: a request that is cut short is accepted", op)
			}
		}
	}
}

func words(values ...uint32) (data []byte) {
	for _, v := range values {
		data = binary.LittleEndian.AppendUint32(data, v)
	}
	return data
}

func TestTheStreamIsAsDescribed(t *testing.T) {
	const semaphoreTypeCreateInfo = 1000207002
	c := &CreateSemaphore{Device: 7, Semaphore: 9}
	c.CreateInfo.Next = Chain{&SemaphoreTypeCreateInfo{SemaphoreType: SemaphoreTypeTimeline, InitialValue: 5}}
	want := words(7, 0, semaphoreTypeCreateInfo, 12, 1, 5, 0, 0, 0, 9, 0)
	if got := AppendRequest(nil, c); !bytes.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBadRequestsAreRefused(t *testing.T) {
	const features2 = 1000059000
	tests := []struct {
		op   Op
		data []byte
		want string
	}{
		{OpCount, nil, "there is no such command"},
		{new(QueueSubmit).Op(), words(1, 0, 1<<32-1), "its arguments are cut short"},
		{new(DestroyFence).Op(), words(1, 0, 2, 0, 3), "4 bytes follow its arguments"},
		{new(CreateSemaphore).Op(), words(1, 0, 77777, 0), "a pNext chain holds the unknown structure type 77777"},
		{new(CreateDevice).Op(), bytes.Repeat(words(features2, 0), 100), "its pNext chains nest too deeply"},
	}
	for _, tt := range tests {
		if _, err := DecodeRequest(tt.op, tt.data); err == nil || err.Error() != tt.want {
			t.Errorf("%v: got %v, want %q", tt.op, err, tt.want)
		}
	}
}

func TestNames(t *testing.T) {
	for want, got := range map[string]string{
		"VK_ERROR_DEVICE_LOST":     ErrorDeviceLost.Error(),
		"VK_FORMAT_R8G8B8A8_UNORM": Format(37).String(),
		"VkFormat(-3)":             Format(-3).String(),
		"vkCmdDraw":                new(CmdDraw).Op().String(),
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// FuzzDecodeRequest wants what is accepted to be encoded again in as many bytes, which then decode to the same.
func FuzzDecodeRequest(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for op := range Op(OpCount) {
		f.Add(uint16(op), AppendRequest(nil, randomCommand(r, op)))
	}
	f.Fuzz(func(t *testing.T, op uint16, data []byte) {
		c, err := DecodeRequest(Op(op), data)
		if err != nil {
			return
		}
		encoded := AppendRequest(nil, c)
		again, err := DecodeRequest(Op(op), encoded)
		if err != nil || len(encoded) != len(data) || !bytes.Equal(AppendRequest(nil, again), encoded) {
			t.Errorf("%v: %x becomes %x, %v", Op(op), data, encoded, err)
		}
	})
}

func BenchmarkDecodeBindDescriptorSets(b *testing.B) {
	c := &CmdBindDescriptorSets{DescriptorSets: make([]DescriptorSet, 2), DynamicOffsets: make([]uint32, 1)}
	data := AppendRequest(nil, c)
	for b.Loop() {
		if _, err := DecodeRequest(c.Op(), data); err != nil {
			b.Fatal(err)
		}
	}
}
