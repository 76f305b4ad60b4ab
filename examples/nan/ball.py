"""Draws ball.frag's ball with WebGPU, for `spvrun exec --check`. It needs `pip install wgpu`."""

import wgpu

SHADER = """
@vertex fn corner(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1) * 4 - 1, f32(i & 2) * 2 - 1, 0, 1);
}
@fragment fn ball(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let p = pixel.xy / 64 - 1;
    let height = sqrt(1 - dot(p, p));
    return vec4f(vec3f(height * step(dot(p, p), 1)), 1);
}
"""

device = wgpu.gpu.request_adapter_sync().request_device_sync()
module = device.create_shader_module(label="ball", code=SHADER)
pipeline = device.create_render_pipeline(
    layout="auto",
    vertex={"module": module, "entry_point": "corner"},
    fragment={"module": module, "entry_point": "ball", "targets": [{"format": "rgba8unorm"}]},
)
target = device.create_texture(size=(128, 128, 1), format="rgba8unorm", usage="RENDER_ATTACHMENT|COPY_SRC")

encoder = device.create_command_encoder()
attachment = {"view": target.create_view(), "load_op": "clear", "store_op": "store"}
render_pass = encoder.begin_render_pass(label="balls", color_attachments=[attachment])
render_pass.set_pipeline(pipeline)
render_pass.draw(3)
render_pass.end()
device.queue.submit([encoder.finish()])

corner = device.queue.read_texture({"texture": target}, {"bytes_per_row": 4}, (1, 1, 1))
print("The corner is", list(corner))
