const {bound, buffer, computePipeline, device, dispatch, submit} = await import(`${process.env.RIG_LIB}/dawn.mjs`);

const roots = computePipeline(`
  @group(0) @binding(0) var<storage, read_write> values: array<f32>;
  @compute @workgroup_size(64) fn main(@builtin(local_invocation_index) i: u32) {
    values[i] = sqrt(values[i] + f32(i) / 64);
  }`);
const values = buffer('STORAGE', new Float32Array(64).fill(Number(process.argv[2])));
submit(encoder => dispatch(encoder, bound(roots, values), 1));
await device.queue.onSubmittedWorkDone();
process.exit(0);
