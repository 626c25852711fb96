import { findStack, loadDemoData, startStack, waitFor, type StackAccess } from '@countersign/local-stack';
import { printProgress, type CommonOptions } from '../command.js';
import { Walkthrough } from '../demo/walkthrough.js';
import { temporalWebLink } from '../payment-text.js';
import { stopRequest } from '../stop-request.js';

export default async function demo(options: CommonOptions): Promise<void> {
  const signal = stopRequest();
  const tell = options.json ? printProgress : console.log;
  const walkThrough = async (stack: StackAccess) => {
    const result = await new Walkthrough(stack, tell, signal).run();
    if (options.json) console.log(JSON.stringify(result));
    return Object.values(result.payments);
  };

  const running = await findStack(options.data);
  if (running) {
    await waitFor('the stack to be ready', async () => (await running.health()).ready, signal);
    const payments = await walkThrough(running);
    tell('\nTemporal Web shows each step of each payment:');
    for (const payment of payments) tell(`  ${temporalWebLink(running.urls, payment)}`);
    return;
  }

  printProgress('No stack is up, so the demo starts a temporary one');
  const stack = await startStack({ load: loadDemoData, onProgress: printProgress, signal });
  try {
    await walkThrough(stack);
  } finally {
    await stack.stop();
  }
  tell(
    '\nThe temporary stack is gone. "countersign up" starts one that stays, with the console and Temporal Web.',
  );
}
