// npm test [-- ARGUMENTS OF JEST]
import { prepareCheckout } from './prepare-checkout.js';
import { main } from './processes.js';

await main(async () => {
  const node = await prepareCheckout();
  const esm = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
  return node([...esm, 'node_modules/jest/bin/jest.js', ...process.argv.slice(2)]);
});
