// The least that Node can do: read one file, and write so many bytes to another.
// Usage: node floor.cjs INPUT OUTPUT BYTES
const { openSync, readSync, writeSync } = require('node:fs');

const [inputPath, outputPath, bytes] = process.argv.slice(2);
const chunk = Buffer.allocUnsafeSlow(2 ** 20);
const input = openSync(inputPath, 'r');
while (readSync(input, chunk) > 0);
const output = openSync(outputPath, 'w');
for (let left = Number(bytes); left > 0; ) left -= writeSync(output, chunk, 0, Math.min(left, chunk.length));
