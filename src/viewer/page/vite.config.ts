import { defineConfig } from 'vite';

export default defineConfig({
  logLevel: 'warn',
  build: {
    outDir: '../../../dist/src/viewer/built',
    emptyOutDir: false,
    cssCodeSplit: false,
    license: { fileName: 'licenses.md' },
    modulePreload: false,
    rolldownOptions: {
      input: 'main.tsx',
      output: { entryFileNames: 'page.js', assetFileNames: 'page[extname]' },
    },
  },
});
