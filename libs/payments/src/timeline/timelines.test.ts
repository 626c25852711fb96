import { Refusal } from '@countersign/runtime';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { TestBank, LISTED, Stopped, client, euros, operator, otherClient } from '../testing/test-bank.js';

let bank;
beforeAll(async () => void (bank = await TestBank.open({ timeZone: 'Asia/Tokyo' })));
afterAll(() => bank.close());

const read = (id, caller = operator) => bank.side.timelines.read(caller, id);
const told = ({ entries }) => entries.map(({ kind, name, outcome }) => `${kind} ${name} ${outcome}`);
const stoppingAt = (step) => (activity, call) => (activity === step ? Promise.reject(new Stopped()) : call());

test('a settled payment shows each step with its time, and its journal entry', async () => {
  const order = await bank.order();
  await bank.tell(order.id, (activity, call) => {
    if (activity === 'postJournalEntry') bank.pass(3_600_000);
    return call();
  });
  const timeline = await read(order.id);
  expect(told(timeline)).toEqual([
    'accepted accepted done',
    'step reserveFunds done',
    'step assessRisk passed',
    'step screenParties clear',
    'step postJournalEntry done',
    'step bookFunds done',
    'ended ended settled',
  ]);
  expect(timeline.entries.slice(1, -1).map(({ tookMs }) => Math.floor(tookMs / 3_600_000))).toEqual([
    0, 0, 0, 1, 0,
  ]);
  expect(timeline.journal).toMatchObject([
    {
      kind: 'posting',
      lines: [
        { accountId: order.debtorAccount, direction: 'debit', amount: euros('100.00') },
        { accountId: order.creditorAccount, direction: 'credit', amount: euros('100.00') },
      ],
    },
  ]);
});

test('one that is cancelled after its posting shows what it waits for, then each undo and the reversal', async () => {
  const { id } = await bank.order();
  await bank.tell(id, stoppingAt('bookFunds'));
  expect((await read(id)).explanation.waitsFor).toBe('Book the funds, in Position Keeping');
  await bank.side.host.sagas.cancel('payment', client, id, 0);
  await bank.tell(id, stoppingAt('giveBackLimit'));
  expect((await read(id)).explanation).toMatchObject({
    standing: expect.stringContaining('It is being undone (CUST)'),
    waitsFor: 'Give the limit back, in Risk',
  });

  await bank.tell(id);
  const timeline = await read(id);
  expect(told(timeline).slice(5)).toEqual([
    'cancel cancel requested',
    'undo closeScreening done',
    'undo barBooking done',
    'undo reverseJournalEntry done',
    'undo giveBackLimit done',
    'undo releaseFunds done',
    'ended ended cancelled',
  ]);
  expect(timeline.journal.map(({ kind }) => kind)).toEqual(['posting', 'reversal']);
});

test('staff are told why a payment is held; its caller cannot tell a hit from a referral, and nobody else finds it', async () => {
  const orders = [await bank.pay({ creditorName: LISTED }), await bank.pay({ amount: euros('10000.00') })];
  const [hit, referral] = await Promise.all(orders.map(({ id }) => read(id)));
  expect(hit.explanation.waitsFor).toBe('Sanctions review, by 2 different people other than client');
  expect(referral.explanation.waitsFor).toBe('Risk review, by one person other than client');

  const seen = async ({ id }) =>
    JSON.stringify(await read(id, client))
      .replaceAll(id, '')
      .replace(/\d/g, '');
  expect(await seen(orders[0])).toBe(await seen(orders[1]));
  for (const { id } of orders) await bank.decide(id, 'reject');
  expect(await seen(orders[0])).toBe(await seen(orders[1]));
  await expect(read(orders[0].id, otherClient)).rejects.toThrow('not yours to see');
});

test('a domain that is down is named, and the rest is shown', async () => {
  const { id } = await bank.pay();
  const { risk } = bank.domains;
  const { retrieveFraudEvaluationAssessment } = risk;
  risk.retrieveFraudEvaluationAssessment = () => Promise.reject(new Refusal('unavailable', 'Down.'));
  const timeline = await read(id).finally(() => Object.assign(risk, { retrieveFraudEvaluationAssessment }));
  expect([timeline.unreachable, timeline.entries.length]).toEqual([['Risk'], 6]);
});

describe('a payment in a file', () => {
  test('waits for its day or its turn in the workflow of the file, ends in that of its chunk, or leaves for its own', async () => {
    const account = await bank.account('1000');
    const row = (id, name, day = '') => `${id},${account},DE89370400440532013000,${name},1.00,EUR,${day}`;
    const header = 'correlationId,debtorAccount,creditorAccount,creditorName,amount,currency,executionDate';
    const day = new Date(Date.now() + 30 * 86_400_000).toISOString().slice(0, 10);
    const csv = [header, row('now', 'Harmless'), row('later', 'Harmless', day), row('held', LISTED)].join(
      '\n',
    );
    const { id: correlationId } = await bank.side.files.send(client, [Buffer.from(csv)], {});
    const { admitMembers, runChunk } = bank.side.fileActivities((work) => work(new AbortController().signal));
    const where = async (id) => {
      const { workflowId, explanation } = await read(id);
      return [workflowId, explanation.waitsFor];
    };

    await admitMembers({ correlationId });
    expect(await where('now')).toEqual([
      `payment-file/${correlationId}`,
      expect.stringContaining(`The file ${correlationId}`),
    ]);
    await runChunk({ correlationId, chunk: 1 });
    await bank.tell('held');
    expect(await where('now')).toEqual([`payment-file/${correlationId}/1`, undefined]);
    expect(await where('later')).toEqual([`payment-file/${correlationId}`, `Its execution date, ${day}`]);
    expect(await where('held')).toEqual(['payment/held', expect.stringContaining('Sanctions review')]);
    expect((await read('now')).entries[0].detail).toBe(
      `From client, as number 1 of the file ${correlationId}`,
    );
  });
});
