"""Fails unless wgpu would run on spvrun, through Vulkan."""

import wgpu

name = wgpu.gpu.request_adapter_sync().info["device"]
assert name == "spvrun", f"the tests would run on {name}"
print("The tests run on", name)
