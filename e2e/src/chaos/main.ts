import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { SeamTransport } from '@countersign/local-stack';
import { positiveWholeNumber } from '@countersign/runtime';
import { Command, Option } from 'commander';
import { runChaos, type ChaosOptions } from './run.js';

const MAX_LISTED = 20;

const options = new Command('npm run chaos --')
  .option('--seed <number>', 'decides the payments and the faults', positiveWholeNumber, 1)
  .option('--payments <count>', 'on each transport', positiveWholeNumber, 10_000)
  .option('--faults <count>', 'on each transport', positiveWholeNumber, 100)
  .addOption(
    new Option('--seam <transport>', 'by default, one and then the other').choices(['grpc', 'kafka']),
  )
  .option('--plant', 'make PostgreSQL lose acknowledged commits, which must fail the run')
  .parse()
  .opts<ChaosOptions & { seam?: SeamTransport }>();

for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

for (const seam of options.seam ? [options.seam] : (['grpc', 'kafka'] as const)) {
  const folder = await mkdtemp(join(tmpdir(), 'countersign-chaos-'));
  console.error(
    `Seed ${options.seed} on ${seam}. The logs are in ${join(folder, 'logs')}, and are kept if it fails.`,
  );
  const startedAt = performance.now();
  const { breaks, endings, record } = await runChaos(seam, folder, options);

  const orders = [...record.orders.values()];
  const sent = [
    `${orders.length} payments`,
    `${record.files.size} files`,
    `${orders.filter(({ cancelSent }) => cancelSent).length} cancels`,
    `${orders.flatMap(({ acknowledgedVotes }) => acknowledgedVotes).length} decisions`,
    `${options.faults} faults`,
  ];
  console.log(`${seam}: ${sent.join(', ')}, in ${Math.round((performance.now() - startedAt) / 1_000)} s`);
  console.table(endings);
  if (breaks.length === 0) {
    console.log('Nothing was lost, doubled or stuck.');
    await rm(folder, { recursive: true, force: true });
  } else {
    console.log([`${breaks.length} breaks:`, ...breaks.slice(0, MAX_LISTED)].join('\n  '));
    process.exitCode = 1;
  }
}
// Calls that were given up on may still hold sockets.
process.exit();
