/**
 * The bytes of a module that `scripts/build.js` packed into text.
 *
 * As part of the script, a module needs no request, no `await` and nothing of a bundler. Base64
 * would do that too, but gzips a third larger.
 */
export function unpack(text: string, shift: number): Uint8Array {
  const bytes = new Uint8Array(text.length);
  // Storing keeps the low eight bits.
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i) - shift;
  return bytes;
}
