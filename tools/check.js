// npm run check: the formatters, the linters and the type checker.
import { prepareCheckout } from './prepare-checkout.js';
import { main } from './processes.js';

const BUF = 'node_modules/@bufbuild/buf/bin/buf';
const TSC = 'node_modules/typescript/bin/tsc';

const CHECKS = {
  Prettier: ['node_modules/prettier/bin/prettier.cjs', '--check', '.'],
  'buf format': [BUF, 'format', '--diff', '--exit-code'],
  'buf lint': [BUF, 'lint'],
  'buf breaking': [BUF, 'breaking', '--against', 'proto/baseline.binpb.gz'],
  // One ESLint builds the TypeScript program once. Under Nx, its import rules have the project graph.
  ESLint: ['node_modules/.bin/nx', 'run', 'tools:lint-all'],
  Types: [TSC, '--project', '.'],
  "The console's types": [TSC, '--project', 'apps/console'],
};

await main(async () => {
  const node = await prepareCheckout(['contracts']);
  const failed = [];
  for (const [name, args] of Object.entries(CHECKS)) {
    console.error(`Checking: ${name}`);
    if ((await node(args)) !== 0) failed.push(name);
  }
  if (failed.length > 0) throw new Error(`Failed: ${failed.join(', ')}`);
});
