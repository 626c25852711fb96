// node tools/run.js FILE.ts [ARGUMENTS]: runs a TypeScript program of this workspace against a fresh build.
import { prepareCheckout } from './prepare-checkout.js';
import { main } from './processes.js';

await main(async () => {
  const [entryPoint, ...args] = process.argv.slice(2);
  if (!entryPoint) throw new Error('Name the TypeScript file to run.');
  const node = await prepareCheckout();
  const { bundleSource, importSource } = await import('./source.js');
  // npm runs scripts in the root, but a path in the arguments is meant from where the user stands.
  const cwd = process.env.INIT_CWD ?? process.cwd();
  // The services' flags, since the benchmark's peers run in this process.
  const { NODE_FLAGS } = await importSource('libs/local-stack/src/parts/node-flags.ts');
  return node([...NODE_FLAGS, await bundleSource(entryPoint), ...args], { cwd });
});
