import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, expect, test } from '@jest/globals';
import { Sandbox } from './index.js';

const sandbox = new Sandbox();
const hasty = new Sandbox({ timeMs: 400, memoryMb: 32 });
const run = (source, objects = {}, on = sandbox) =>
  on.run({ source, variables: { amount: '12.50' }, objects });
afterAll(() => Promise.all([sandbox.close(), hasty.close()]));

test('a script sees its variables, and waits for a promise without knowing', async () => {
  const bank = { name: 'Ours', twice: async (n) => (await sleep(5), n * 2) };
  expect(await run('[amount, bank.name, bank.twice(bank.twice(1))]', { bank })).toEqual(['12.50', 'Ours', 4]);
});

test('errors cross in both directions', async () => {
  const bank = { fail: () => Promise.reject(new Error('closed')) };
  expect(await run('try { bank.fail() } catch (error) { error.message }', { bank })).toBe('closed');
  await expect(run('throw { code: "LATE", message: "too late" }')).rejects.toMatchObject({
    code: 'LATE',
    message: 'too late',
  });
});

test('it finds nothing of Node, nor of the script before', async () => {
  await run('globalThis.left = 1; Object.prototype.also = 2');
  const kinds = await run('[typeof process, typeof require, typeof fetch, typeof left, typeof {}.also]');
  expect(kinds).toEqual(Array(5).fill('undefined'));
});

test.each(['while (true) {}', '/^(a+)+$/.test("a".repeat(99) + "!")', 'while (true) bank.ping()'])(
  '%s is stopped, while this thread goes on',
  async (source) => {
    const stuck = run(source, { bank: { ping: () => 1 } }, hasty).catch((error) => error.message);
    expect(await Promise.race([stuck, sleep(20, 'awake')])).toBe('awake');
    expect(await stuck).toBe('A script may compute for 400 ms.');
  },
);

test('waiting for the host does not count as computing', async () => {
  expect(await run('bank.slow()', { bank: { slow: () => sleep(600, 'done') } }, hasty)).toBe('done');
});

test('memory and the stack are bounded, and the next script runs', async () => {
  await expect(run('const all = []; while (true) all.push(new Uint8Array(1e6))')).rejects.toThrow('64 MB');
  await expect(run('(function again() { again() })()')).rejects.toThrow(/stack/);
  expect(await run('1 + 1')).toBe(2);
});
