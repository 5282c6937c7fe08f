// Import this before the package, to see the memory of each module that it starts.

export const memories = [];

WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...parameters) {
    super(...parameters);
    memories.push(this.exports.memory);
  }
};

export const moduleBytes = () => memories.reduce((sum, { buffer }) => sum + buffer.byteLength, 0);

export const modulesHold = (bytes) =>
  memories.some(({ buffer }) => Buffer.from(buffer).includes(bytes));
