// Package pages allocates the memory of images and buffers.
package pages

// Make is make for bytes that will all be touched soon.
func Make(length, capacity int) []byte {
	data := make([]byte, capacity)
	preferHugePages(data)
	return data[:length]
}
