// npm start [-- OPTIONS OF `countersign up`]
import { prepareCheckout } from './prepare-checkout.js';
import { main } from './processes.js';

await main(async () => {
  const node = await prepareCheckout();
  return node(['dist/cli.js', 'up', ...process.argv.slice(2)]);
});
