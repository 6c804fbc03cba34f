import { resolve } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'
import { outDir } from './scripts/out-dir.js'

const source = (path: string) => resolve(import.meta.dirname, path)

export default defineConfig({
  main: {
    build: {
      outDir: resolve(outDir, 'main'),
      target: 'node24',
      license: { fileName: 'licenses.md' },
      // Every library that can be is bundled, and is a development dependency: it loads faster so, and an installed
      // package has the very versions that were tested.
      externalizeDeps: false,
      rolldownOptions: {
        // These find their binaries from their own folders.
        external: ['better-sqlite3', 'node-llama-cpp'],
        input: {
          desktop: source('main/desktop/main.ts'),
          cli: source('main/cli/main.ts'),
          'skill-process': source('agents/skills/skill-process.ts'),
          'model-process': source('agents/builtin/model-process.ts'),
          'wire-index-process': source('agents/wire/wire-index-process.ts'),
        },
        // Chunks lie beside the entries, so that `import.meta.dirname` is the same folder in all of them.
        output: { chunkFileNames: '[name]-[hash].js' },
      },
    },
  },
  preload: {
    build: {
      outDir: resolve(outDir, 'preload'),
      rolldownOptions: {
        input: { preload: source('preload/preload.ts'), page: source('preload/page.ts') },
        // A sandboxed preload cannot be an ES module. Nor can it load a chunk, so these two must share no code.
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    root: source('renderer'),
    plugins: [react()],
    build: {
      outDir: resolve(outDir, 'renderer'),
      minify: true,
      license: { fileName: 'licenses.md' },
      // The content security policy allows no fonts from data: addresses.
      assetsInlineLimit: 0,
      chunkSizeWarningLimit: 1500,
      rolldownOptions: {
        input: source('renderer/index.html'),
        // Libraries carry directives for React's compiler and server, neither of which is used here.
        onLog: (level, log, report) => (log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : report(level, log)),
      },
    },
  },
})
