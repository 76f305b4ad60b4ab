package vulkan

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/spvrun/spvrun/internal/vulkan/vk"
)

func (s *scene) newSwapchain(file *os.File) vk.SwapchainKHR {
	if err := unix.Sendmsg(int(s.socket.Fd()), []byte{0}, unix.UnixRights(int(file.Fd())), nil, 0); err != nil {
		s.Fatal(err)
	}
	info := vk.SwapchainCreateInfoKHR{MinImageCount: 2, ImageFormat: vk.FormatR32Sfloat, ImageExtent: sceneArea.Extent}
	return do(s, &vk.CreateSwapchainKHR{CreateInfo: info}).Swapchain
}

func TestADestroyedSwapchainStaysMapped(t *testing.T) {
	s := newScene(t)
	file, err := os.Create(filepath.Join(t.TempDir(), "images"))
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = file.Close() }()
	handle := s.newSwapchain(file)
	stale := get[*swapchain](s, handle).memories[0].bytes
	stale[0] = 7
	do(s, &vk.DestroySwapchainKHR{Swapchain: handle})
	if stale[0] != 0 {
		t.Error("the file is still mapped")
	}
	next := get[*swapchain](s, s.newSwapchain(file)).memories[0].bytes
	if &next[0] != &stale[0] {
		t.Error("the addresses are not used again")
	}
	if next[0] != 7 {
		t.Error("the file has lost a picture that the X server may have yet to read")
	}
}
