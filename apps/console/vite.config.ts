import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';
import { dmnJsStyles } from './dmn-js-styles.js';

export default defineConfig({
  plugins: [react(), dmnJsStyles()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: '../../dist/console',
    // The content security policy refuses fonts in data: URLs.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
  },
});
