import { once } from 'node:events';
import { join, resolve } from 'node:path';
import {
  DEMO_ACCOUNTS,
  loadDemoData,
  startStack,
  type SeamTransport,
  type Stack,
} from '@countersign/local-stack';
import type { CommonOptions } from '../../options.js';
import { printProgress, printResult } from '../../output/print.js';
import { addressTable, statusOf, type StackStatus } from './stack-status.js';
import { stopRequest } from './stop-request.js';

export default async function up(
  options: CommonOptions & { portBase: number; seam: SeamTransport },
): Promise<void> {
  const { data: folder, portBase, seam } = options;
  const signal = stopRequest();
  const stopping = once(signal, 'abort').then(() => printProgress('Stopping'));
  let stack: Stack | undefined;
  try {
    stack = await startStack({
      folder,
      portBase,
      seam,
      load: loadDemoData,
      signal,
      onProgress: printProgress,
    });
    const status = await statusOf(stack);
    printResult(options, status, welcome(stack.folder, status));
    await stopping;
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await stack?.stop();
  }
  printProgress(`Stopped. The data is kept in ${resolve(folder)}`);
}

function welcome(folder: string, status: StackStatus): string {
  const data = folder === resolve('.countersign') ? '' : ` --data ${shellWord(folder)}`;
  const payment = {
    correlationId: 'my-first-payment',
    debtorAccount: DEMO_ACCOUNTS.bakery.id,
    creditorAccount: DEMO_ACCOUNTS.mill.id,
    creditorName: DEMO_ACCOUNTS.mill.name,
    amount: { value: '12.50', currency: 'EUR' },
  };
  return `
Countersign is up.

${addressTable(status)}

To review a held payment, open the console as officer-1, then as officer-2. To send a payment:

  curl ${status.urls.payments}/v1/payments \\
    -H "Authorization: Bearer $(npx countersign token client${data})" \\
    -H 'Content-Type: application/json' \\
    -d '${JSON.stringify(payment)}'

Logs are in ${join(folder, 'logs')}. Ctrl-C stops the stack and keeps its data.`;
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}
