import { gzipSync } from 'node:zlib'
import { build } from 'rolldown'

const maxBytes = 10_000

const { output } = await build({ input: 'dist/index.js', write: false, output: { minify: true } })
const gzippedBytes = gzipSync(output[0].code).length
const message = `seckill-client with its dependencies is ${gzippedBytes} bytes minified and gzipped (limit ${maxBytes})`
if (gzippedBytes > maxBytes) throw new Error(message)
console.log(message)
