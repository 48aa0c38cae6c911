import { gzipSync } from 'node:zlib'
import type { Plugin } from 'vite'

/** Fails the build if the entry chunk and its static imports exceed `maxBytes` gzipped, or include console code. */
export function createBundleBudgetPlugin(maxBytes: number): Plugin {
  return {
    name: 'bundle-budget',
    writeBundle(_, bundle) {
      const chunks = Object.values(bundle).filter((file) => file.type === 'chunk')
      const initialChunks = new Set(chunks.filter((chunk) => chunk.isEntry))
      let gzippedBytes = 0
      // Set iteration also visits the chunks that are added during the loop.
      for (const chunk of initialChunks) {
        gzippedBytes += gzipSync(chunk.code).length
        for (const candidate of chunks) {
          if (chunk.imports.includes(candidate.fileName)) initialChunks.add(candidate)
        }
        const consoleModuleId = chunk.moduleIds.find((id) => id.includes('/src/console/'))
        if (consoleModuleId) this.error(`initial bundle includes console module ${consoleModuleId}`)
      }
      const message = `initial bundle is ${gzippedBytes} bytes of gzipped JavaScript (limit ${maxBytes})`
      if (gzippedBytes > maxBytes) this.error(message)
      this.info(message)
    },
  }
}
