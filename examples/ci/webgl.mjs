// Draws a triangle with WebGL in Chromium, and saves it as triangle.png. It fails on any device but spvrun.
import {writeFileSync} from 'node:fs';
import {chromium} from 'playwright-core';

const browser = await chromium.launch({
  executablePath: process.env.CHROME_BIN ?? '/usr/bin/chromium',
  args: ['--enable-gpu', '--use-angle=vulkan', '--ignore-gpu-blocklist'],
  ignoreDefaultArgs: ['--enable-unsafe-swiftshader'],
});
const page = await browser.newPage();
const {device, picture} = await page.evaluate(draw).finally(() => browser.close());
if (!device.includes('spvrun')) throw Error(`the tests would run on ${device}`);
console.log('The tests run on', device);
writeFileSync('triangle.png', picture, 'base64');

// draw runs in the page.
function draw() {
  const canvas = Object.assign(document.createElement('canvas'), {width: 128, height: 128});
  const gl = canvas.getContext('webgl2', {alpha: false});
  if (!gl) throw Error('the browser has no WebGL 2');

  const program = gl.createProgram();
  function addShader(type, source) {
    const shader = gl.createShader(type);
    gl.shaderSource(shader, '#version 300 es\nprecision highp float;\n' + source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  addShader(gl.VERTEX_SHADER, `out vec3 paint;
    void main() {
      paint = vec3(equal(ivec3(gl_VertexID), ivec3(0, 1, 2)));
      gl_Position = vec4(0.875 * (paint.b - paint.g), 1.5 * paint.r - 0.75, 0, 1);
    }`);
  addShader(gl.FRAGMENT_SHADER, 'in vec3 paint; out vec4 color; void main() { color = vec4(paint, 1); }');
  gl.linkProgram(program);
  gl.useProgram(program);
  gl.drawArrays(gl.TRIANGLES, 0, 3);

  const device = gl.getParameter(gl.getExtension('WEBGL_debug_renderer_info').UNMASKED_RENDERER_WEBGL);
  return {device, picture: canvas.toDataURL().split(',')[1]};
}
