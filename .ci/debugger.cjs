// Drives `spvrun debug` with the client that VS Code's own adapters are tested with. See .ci/debugger.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");
const { test } = require("node:test");
const { DebugClient } = require("@vscode/debugadapter-testsupport");

const [spvrun, work] = process.argv.slice(2);
const source = path.resolve(__dirname, "../internal/tool/debugger/testdata/lights.frag");
const thread = { threadId: 1 };

// The client never clears its timeouts, which would keep the process waiting after the last test.
const startTimer = setTimeout;
globalThis.setTimeout = (...args) => startTimer(...args).unref();

function compile(flag) {
  const output = path.join(work, `lights${flag}.spv`);
  execFileSync("glslang", ["-V", flag, source, "-o", output]);
  return output;
}

// At pixel (1, 0) of 4x4, uv is (0.375, 0.125).
const flags = (shader) =>
  ["--frag", shader, "--size", "4x4", "--tex", "blank:2x2", "--set", "gain=6", "--trace", "1,0"];

function connect(t) {
  const server = spawn(spvrun, ["debug"], { stdio: ["pipe", "pipe", "inherit"] });
  const client = new DebugClient(spvrun, "debug", "spvrun");
  client.connect(server.stdout, server.stdin);
  client.defaultTimeout = 60000;
  t.after(() => client.disconnectRequest());
  return client;
}

const stack = async (client) => (await client.stackTraceRequest(thread)).body.stackFrames;
const valueOf = async (client, expression) => (await client.evaluateRequest({ expression })).body.result;

async function go(client, request, reason, line) {
  await Promise.all([client.assertStoppedLocation(reason, { line }), client[`${request}Request`](thread)]);
}

async function children(client, list, name) {
  const { variablesReference } = list.find((each) => each.name.startsWith(name));
  return (await client.variablesRequest({ variablesReference })).body.variables;
}

async function scope(client, name) {
  const { scopes } = (await client.scopesRequest({ frameId: (await stack(client))[0].id })).body;
  return children(client, scopes, name);
}

for (const [name, shader] of [["source", source], ["-g", compile("-g")], ["-gVS", compile("-gVS")]]) {
  test(`steps GLSL as ${name}`, async (t) => {
    const client = connect(t);
    await client.hitBreakpoint({ args: flags(shader) }, { path: source, line: 22 });
    await go(client, "stepIn", "step", 14);
    await go(client, "stepIn", "step", 9);
    const calls = (await stack(client)).map((frame) => `${frame.name}:${frame.line}`);
    assert.deepEqual(calls, ["square:9", "brighten:14", "main:22"]);
    await go(client, "stepOut", "step", 14);

    await client.setBreakpointsRequest({ source: { path: source }, breakpoints: [{ line: 23, condition: "i == 2" }] });
    await go(client, "continue", "breakpoint", 23);
    const light = await children(client, await scope(client, "Locals"), "light");
    assert.deepEqual(light.map((member) => member.value), ["(1, 0.5, 0.25)", "15"]);
    await go(client, "stepBack", "step", 22);
    assert.equal(await valueOf(client, "light.power"), "6");

    await client.setBreakpointsRequest({ source: { path: source }, breakpoints: [] });
    await client.setExceptionBreakpointsRequest({ filters: ["findings"] });
    await go(client, "continue", "exception", 29);
    assert.match((await client.exceptionInfoRequest(thread)).body.description, /Sqrt.*operand -9/s);
    const texels = await children(client, await scope(client, "Samples"), "line 28");
    assert.equal(texels.reduce((sum, texel) => sum + Number(texel.name.split("weight ")[1]), 0), 1);
    await Promise.all([client.waitForEvent("terminated"), client.continueRequest(thread)]);
  });
}

test("steps the disassembly of GLSL without debug information", async (t) => {
  const client = connect(t);
  const args = flags(compile("-g0")).map((arg) => arg.replace("gain=6", "0:1=[6,0]"));
  await Promise.all([
    client.configurationSequence(),
    client.launch({ args, stopOnEntry: true }),
    client.assertStoppedLocation("entry", {}),
  ]);
  const listing = (await stack(client))[0].source;
  const lines = (await client.sourceRequest({ sourceReference: listing.sourceReference })).body.content.split("\n");
  const line = lines.findIndex((text) => text.includes("Sqrt")) + 1;
  const [, result, operand] = lines[line - 1].match(/^(%\d+) = .* (%\d+)$/);
  await client.setBreakpointsRequest({ source: listing, breakpoints: [{ line }] });
  await go(client, "continue", "breakpoint", line);
  assert.equal(await valueOf(client, operand), "-9");
  await go(client, "next", "step", line + 1);
  assert.equal(await valueOf(client, result), "NaN");
  await go(client, "stepBack", "breakpoint", line);
  await assert.rejects(valueOf(client, result), /has no value/);
});

test("steps a shader inside a script", async (t) => {
  const script = path.join(work, "double.amber");
  fs.writeFileSync(script, `#!amber
SHADER compute twice GLSL
#version 450
layout(binding = 0) buffer Data { int values[]; };
void main() {
  int old = values[gl_GlobalInvocationID.x];
  values[gl_GlobalInvocationID.x] = 2 * old;
}
END
BUFFER data DATA_TYPE int32 DATA 5 7 END
PIPELINE compute doubling
  ATTACH twice
  BIND BUFFER data AS storage DESCRIPTOR_SET 0 BINDING 0
END
RUN doubling 2 1 1
EXPECT data IDX 0 EQ 10 14
`);
  const client = connect(t);
  await client.hitBreakpoint({ args: ["test", script, "--trace", "1,0,0"] }, { path: script, line: 7 });
  assert.equal(await valueOf(client, "old"), "7");
  const [exited] = await Promise.all([client.waitForEvent("exited"), client.continueRequest(thread)]);
  assert.equal(exited.body.exitCode, 0);
});
