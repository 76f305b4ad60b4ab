package lower

// Limits, each well above what Vulkan devices offer or compilers produce.
const (
	maxCalledInstructions  = hugeSize // SPIR-V instructions, counting a function once for each path to it
	maxInlinedInstructions = 1 << 20  // the same, counting a subroutine once
	maxLaneInstructions    = 1 << 22  // lane instructions, before they are optimised
	maxNesting             = 1024     // constructs and calls, one inside another
	maxPrivateBytes        = 1 << 20  // arrays that one invocation holds at a time
	maxSuspendedBytes      = 1 << 28  // those of a whole workgroup, if it has barriers
	maxTableBytes          = 1 << 26  // all constant arrays together
	maxCopyParts           = 1 << 22  // scalars that one instruction moves
	maxWorkgroupBytes      = 1 << 22
	maxWorkgroupLanes      = 1 << 12
	maxLocations           = 128
	maxInterfaceWords      = 16 * maxLocations
	maxDescriptors         = 1 << 20 // in one array
)
