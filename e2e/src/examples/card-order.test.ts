import { execFile } from 'node:child_process';
import { mkdir, writeFile } from 'node:fs/promises';
import { delimiter, join } from 'node:path';
import { promisify } from 'node:util';
import { Bank, newId } from '@countersign/harness';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { Collector } from '../monitoring/collector.js';
import { STACK_START_MS, TestStack } from '../testing/test-stack.js';

const collector = new Collector();
let stack, bank, env;
beforeAll(async () => {
  const otel = await collector.listen();
  stack = await TestStack.start({ env: otel });
  bank = new Bank(stack.access);
  // Real npx would rebuild the checkout for each of the example's calls, under the other tests' feet.
  const bin = join(stack.folder, 'bin');
  await mkdir(bin);
  const npx = `#!/bin/sh\nshift\nexec "${process.execPath}" "${packageRoot()}/dist/cli.js" "$@"\n`;
  await writeFile(join(bin, 'npx'), npx, { mode: 0o700 });
  env = { ...process.env, ...otel, COUNTERSIGN_DATA: stack.folder, PATH: bin + delimiter + process.env.PATH };
}, STACK_START_MS);
afterAll(async () => {
  await stack?.remove();
  collector.close();
});

/** Runs the example as its comment says to, and returns the steps that it took and the last line that it printed. */
async function runExample(args, whenInReview) {
  const options = { cwd: packageRoot(), env, timeout: 100_000 };
  const running = promisify(execFile)(
    process.execPath,
    ['examples/card-order/card-order.mjs', ...args],
    options,
  );
  let printed = '';
  running.child.stdout.on('data', (text) => (printed += text));
  const acting =
    whenInReview &&
    eventually(() => /(card-\d+) is in_review/.exec(printed)[1], 90_000).then((correlationId) =>
      whenInReview({ correlationId }),
    );
  await Promise.all([running, acting]);
  const lines = printed.split('\n');
  return [
    lines.filter((line) => line.startsWith('  ')).map((line) => line.trim()),
    lines.findLast((line) => line.startsWith('card-')).replace(/^\S+ is /, ''),
  ];
}

test('approved, it runs to its end', async () => {
  const approve = async (run) => {
    expect(await bank.openTask(run)).toMatchObject({ name: 'Approve the card' });
    expect(await bank.cases(run)).toMatchObject([{ facts: { input: { holder: 'EXAMPLE HOLDER' } } }]);
    await bank.decide(run, 'approve', 'officer-1');
  };
  expect(await runExample([], approve)).toEqual([['reserveCard', 'printCard'], 'completed']);
}, 120_000);

test('cancelled in its review, every step is undone, the last first', async () => {
  const cancel = ({ correlationId }) => bank.as('client').cancelSaga('card-order', correlationId);
  expect(await runExample([], cancel)).toEqual([
    ['reserveCard', 'undo printCard', 'undo reserveCard'],
    'cancelled CUST',
  ]);
}, 120_000);

test("refused by a step, it ends with that step's code, and its steps are in the trace of its call", async () => {
  expect(await runExample(['metal'])).toEqual([
    ['reserveCard', 'undo printCard', 'undo reserveCard'],
    'rejected OUT-OF-STOCK',
  ]);

  await eventually(() => {
    const stepsUnder = ({ spanId }) =>
      collector.spans
        .filter((span) => span.parentSpanId === spanId && span.service === 'countersign-saga-worker')
        .map(({ name }) => name.replace('step ', ''));
    const calls = collector.spans.filter(({ name }) => name === 'POST /v1/sagas/:name');
    expect(calls.map(stepsUnder).at(-1)).toEqual(['reserveCard', 'printCard.undo', 'reserveCard.undo']);
  });
  expect(collector.received).not.toContain('EXAMPLE HOLDER');
}, 120_000);

test('only those who are granted it start it, with an input that fits', async () => {
  const start = (user, input) => bank.as(user).startSaga('card-order', newId(), input);
  await expect(start('client-2', { holder: 'A', tier: 'standard' })).rejects.toMatchObject({ status: 403 });
  await expect(start('client', { holder: 'A', tier: 'gold' })).rejects.toMatchObject({
    status: 400,
    problems: [{ field: 'input.tier' }],
  });
  await expect(start('client', { holder: 'A\0', tier: 'metal' })).rejects.toMatchObject({
    status: 400,
    problems: [{ field: 'input.holder' }],
  });
  const declare = (name, item) =>
    bank.as('saga-worker').declareSaga({ name, plan: [item], inputSchema: {}, startableBy: [] });
  await expect(declare('constructor', { step: 'a' })).rejects.toThrow('name: ');
  await expect(
    declare('mine', { approval: 'a', model: 'sanctions-review', people: 1, deadlineMs: 1 }),
  ).rejects.toThrow('plan.0.model: ');
  const takeOver = { name: 'payment', plan: [{ step: 'a' }], inputSchema: {}, startableBy: [] };
  await expect(bank.as('saga-worker').declareSaga(takeOver)).rejects.toMatchObject({ status: 409 });
});
