package workers

// ReserveStack gives a new goroutine room to build a program in. Growing a stack costs more the deeper it is,
// and doing so step by step is a twentieth of a short run.
func ReserveStack() { useStack(0) }

//go:noinline
func useStack(at int) byte {
	if at == 0 { // the frame need only be there, not cleared
		return 0
	}
	var room [24 << 10]byte
	room[at] = 1
	return room[len(room)-at]
}
