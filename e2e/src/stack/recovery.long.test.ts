import { cp, mkdtemp, rm, stat } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Bank, HELD, PAID, PAID_LARGE, runCli } from '@countersign/harness';
import { startStack } from '@countersign/local-stack';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { RIG_START_MS } from '../rig/rig.js';

let home, settled, hit, referral;
const at = (...names) => join(home, ...names);
const cli = (data, ...args) => runCli([...args, '--data', at(data)]);

async function whileUp(data, work) {
  const stack = await startStack({ folder: at(data) });
  try {
    await work(new Bank(stack));
  } finally {
    await stack.stop();
  }
}

async function expectWhole(data) {
  await eventually(async () => expect(await cli(data, 'reconcile')).toMatchObject({ code: 0 }));
  expect(await cli(data, 'audit', 'verify')).toMatchObject({ code: 0 });
}

beforeAll(async () => {
  home = await mkdtemp(join(tmpdir(), 'countersign-recovery-'));
  await whileUp('first', async (bank) => {
    await bank.loadWatchlist();
    [settled, hit, referral] = await Promise.all([
      bank.order(),
      bank.inReview('hit'),
      bank.inReview('referral'),
    ]);
    await bank.as('client').pay(settled);
    await bank.ended(settled);
    await bank.decide(hit, 'approve', 'officer-1');
    expect(await cli('first', 'backup', at('backup'))).toMatchObject({ code: 0 });
  });
}, RIG_START_MS);
afterAll(() => rm(home, { recursive: true, force: true }));

test(
  "a backup, which has nothing of Temporal's store, restores every payment and half-made decision",
  async () => {
    expect((await stat(at('backup'))).mode & 0o777).toBe(0o700);
    expect(await cli('second', 'restore', at('backup'))).toMatchObject({ code: 0 });
    await whileUp('second', async (bank) => {
      expect(await bank.as('client').pay(settled)).toMatchObject({ status: 'settled', replayed: true });
      expect(await bank.money(hit)).toEqual(HELD);
      await bank.decide(hit, 'approve', 'officer-2');
      await bank.decide(referral, 'approve', 'officer-1');
      await Promise.all([hit, referral].map((order) => bank.ended(order)));
      expect(await Promise.all([settled, hit, referral].map((order) => bank.money(order)))).toEqual([
        PAID,
        PAID,
        PAID_LARGE,
      ]);
      await expectWhole('second');
    });
  },
  RIG_START_MS,
);

test('a stack that is down can be backed up, and neither command overwrites anything', async () => {
  expect(await cli('first', 'backup', at('cold'))).toMatchObject({ code: 0 });
  for (const [args, cause] of [
    [['first', 'backup', at('cold')], 'is not empty'],
    [['first', 'restore', at('cold')], 'is not empty'],
    [['third', 'restore', at('first')], 'is not a folder that'],
    [['third', 'backup', at('other')], "holds no stack's data"],
  ])
    expect(await cli(...args)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
});

test(
  "with Temporal's store older than PostgreSQL, nothing is paid twice and nothing is left waiting",
  async () => {
    await cp(at('first', 'temporal'), at('older'), { recursive: true });
    let later;
    await whileUp('first', async (bank) => {
      await bank.decide(referral, 'approve', 'officer-1');
      await bank.ended(referral);
      later = await bank.inReview('referral');
      // Decided, and not yet acted on, at the moment that the store is lost.
      await bank.as('operator').processing.pause('Temporal is being restored');
      await bank.decide(hit, 'approve', 'officer-2');
      await eventually(async () => expect((await bank.payment(hit)).status).toBe('processing'));
    });
    await rm(at('first', 'temporal'), { recursive: true });
    await cp(at('older'), at('first', 'temporal'), { recursive: true });

    await whileUp('first', async (bank) => {
      await bank.as('operator').processing.resume();
      await bank.decide(later, 'approve', 'officer-1');
      await Promise.all([hit, later].map((order) => bank.ended(order)));
      expect(await Promise.all([hit, referral, later].map((order) => bank.money(order)))).toEqual([
        PAID,
        PAID_LARGE,
        PAID_LARGE,
      ]);
      await expectWhole('first');
    });
  },
  RIG_START_MS,
);
