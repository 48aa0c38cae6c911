import { fileURLToPath } from 'node:url'
import vue from '@vitejs/plugin-vue'
import { defineConfig } from 'vite'
import { createBundleBudgetPlugin } from './build/budget.ts'

const backendUrl = process.env.SECKILL_URL ?? 'http://127.0.0.1:8080'
const resolvePath = (path: string) => fileURLToPath(new URL(path, import.meta.url))

export default defineConfig({
  plugins: [vue(), createBundleBudgetPlugin(120_000)],
  resolve: {
    // The SDK is compiled from its source, with this package's copies of its dependencies.
    alias: {
      '@': resolvePath('src'),
      'seckill-client/vue': resolvePath('../sdk/typescript/src/vue.ts'),
      'seckill-client': resolvePath('../sdk/typescript/src/index.ts'),
    },
    dedupe: ['openapi-fetch', 'vue'],
  },
  define: { __VUE_I18N_LEGACY_API__: false, __VUE_I18N_FULL_INSTALL__: true, __INTLIFY_PROD_DEVTOOLS__: false },
  build: { outDir: 'dist/site', reportCompressedSize: false, license: { fileName: 'licenses.txt' } },
  server: { proxy: { '/api': backendUrl, '/demo': backendUrl } },
})
