import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [react()],
  resolve: { tsconfigPaths: true },
  build: {
    outDir: '../../dist/console',
    // The content security policy refuses fonts in data: URLs.
    assetsInlineLimit: 0,
    chunkSizeWarningLimit: 800,
  },
});
