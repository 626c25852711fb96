import { findStack, loadDemoData, startStack, waitFor, type StackAccess } from '@countersign/local-stack';
import type { CommonOptions } from '../../options.js';
import { temporalWebLink } from '../../output/payment-text.js';
import { printProgress } from '../../output/print.js';
import { stopRequest } from '../stack/stop-request.js';
import { leaveCases } from './scenes.js';
import { Walkthrough } from './walkthrough.js';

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
    await leaveCases(running, signal);
    tell(`\nHits, referrals, a return, a release and a loan now wait at ${running.urls.console}`);
    tell('Sign in as officer-1, officer-2 or supervisor. The user client has a question to answer.');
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
