import assert from 'node:assert';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { findChromium, freePortBase } from '@countersign/local-stack';
import { checkBooks } from '../bank.js';
import { share, type Figure } from '../figure.js';
import { timeDomains, timeServices } from './calls/time-calls.js';
import { timeCommands } from './commands.js';
import { Fresh } from './fresh.js';
import { Store } from './store.js';
import { figuresOf } from './summary.js';
import { joined, type Timing } from './timing.js';
import { Up } from './up.js';
import { timeViews } from './views.js';

/** A day's payments at a small bank. `Store` keeps everything else in step with them. */
const USUAL = 10_000;
/** Enough for an open and a decided hit. */
const LEAST = 500;

/** Every route, RPC, command and view, and start-up: on a usual store, and again once it has grown tenfold. */
export default async function compareWide(scale: number): Promise<Figure[]> {
  const chromium =
    process.env.COUNTERSIGN_TEST_CHROMIUM ??
    findChromium() ??
    assert.fail('No Chromium or Chrome was found. Set COUNTERSIGN_TEST_CHROMIUM to its path.');
  await using stopping = new AsyncDisposableStack();
  const scratch = await mkdtemp(join(tmpdir(), 'countersign-wide-'));
  stopping.defer(() => rm(scratch, { recursive: true, force: true }));
  const up = stopping.adopt(new Up(join(scratch, 'data'), await freePortBase()), (one) => one.stop());
  const store = await Store.open(await up.start());

  async function timeAt(payments: number): Promise<{ timings: Map<string, Timing>; upMs: number }> {
    const timings = new Map<string, Timing>();
    const step = async <Result>(doing: string, work: () => Promise<Result>) => {
      const start = performance.now();
      const result = await work();
      console.log(`${payments} payments, ${doing}: ${((performance.now() - start) / 1_000).toFixed(0)} s`);
      return result;
    };
    await step('filling', () => store.growTo(payments));
    // Both sizes are thus met by processes that have just started.
    await up.stop();
    const domains = await step('domains', () => timeDomains(up, store));
    const upMs = await step('start-up', () => up.timeStart());
    const fresh = await Fresh.on(store, scratch);
    for (const [kind, timing] of await step('routes and RPCs', () => timeServices(fresh)))
      timings.set(kind, timing);
    timings.set('domains API', domains.calls);
    timings.set('views', await step('views', () => timeViews(fresh, chromium)));
    const commands = await step('commands', () => timeCommands(fresh, ['up', 'contract-test']));
    timings.set('commands', joined(commands, domains.contractTest));
    return { timings, upMs };
  }

  const size = Math.max(LEAST, Math.ceil(USUAL * scale));
  const [usual, large] = [await timeAt(size), await timeAt(size * 10)];
  const results = [...usual.timings].map(([kind, timing]) =>
    figuresOf(kind, timing, large.timings.get(kind) as Timing),
  );
  await checkBooks(store.stack);
  return [
    ...results.flatMap(({ each }) => each),
    ...results.flatMap(({ summary }) => summary),
    share('wide, a warm `up`: ms', large.upMs, usual.upMs),
  ];
}
