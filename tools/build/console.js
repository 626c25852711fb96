import { existsSync } from 'node:fs';
import { build } from 'vite';
import { fromRoot } from '../workspace.js';
import { listTree, publishFolder } from './files.js';

/** Builds the browser console into dist/console. */
export default async function buildConsole() {
  const inputs = new Set(listTree('apps/console'));
  const collectInputs = {
    name: 'collect-inputs',
    buildEnd() {
      for (const id of this.getModuleIds()) if (!id.includes('\0') && existsSync(id)) inputs.add(id);
    },
  };
  const outputs = await publishFolder('dist/console', async (outDir) => {
    await build({
      root: fromRoot('apps/console'),
      logLevel: 'warn',
      plugins: [collectInputs],
      build: { outDir, emptyOutDir: false, reportCompressedSize: false },
    });
  });
  return { inputs: [...inputs], outputs };
}
