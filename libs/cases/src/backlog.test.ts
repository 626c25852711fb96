import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { sketch } from '@countersign/bpmn';
import { Inbox, Keyring, encodeEnvelope } from '@countersign/seam';
import { afterAll, beforeAll, beforeEach, expect, test } from '@jest/globals';
import { modeller, officer1, openTestSide, requestOf, supervisor } from './testing/test-side.js';

const [saga, engine] = [1, 2].map(() => generateKeyPairSync('ed25519'));
const sagaKeys = new Keyring(saga.privateKey, [engine.publicKey]);
const engineKeys = new Keyring(engine.privateKey, [saga.publicKey]);
let t, inboxes, prefix;

beforeAll(async () => {
  t = await openTestSide();
  inboxes = [t.side, t.other].map(({ db, handler }) => new Inbox(db, engineKeys, 'engine', handler));
});
beforeEach(async () => {
  prefix = randomUUID();
  await t.side.db.query('DELETE FROM seam_parked');
});
afterAll(() => t.close());

const record = (n, body) =>
  sagaKeys.seal(encodeEnvelope({ correlationId: `${prefix}-${n}`, step: 'hit:1', body }));
const request = (n, overrides) => record(n, requestOf(overrides));
const requests = (count) => Array.from({ length: count }, (_, n) => request(n));
const parked = async () => (await t.side.db.query('SELECT cause FROM seam_parked')).map(({ cause }) => cause);
const tally = async () =>
  (
    await t.side.db.query(
      `SELECT count(DISTINCT i.id)::int AS instances, count(*)::int AS tasks, count(DISTINCT t.xmin::text)::int AS commits
       FROM tasks t JOIN instances i ON i.id = t.instance_id WHERE starts_with(business_key, $1)`,
      [prefix],
    )
  )[0];

test('requests that arrive together share commits, and each makes a case that can be decided', async () => {
  const referral = { model: 'risk-review', requiredPeople: 1, outcomes: ['approve', 'reject'] };
  await inboxes[0].receive([...requests(119), request('referral', referral)]);
  expect(await tally()).toEqual({ instances: 120, tasks: 120, commits: 3 });
  await t.vote(`${prefix}-referral`, officer1, 'approve');
  expect(await t.sent(prefix)).toMatchObject([
    { correlationId: `${prefix}-referral`, body: { value: { outcome: 'approve' } } },
  ]);
  expect(await t.casesOf(`${prefix}-7`)).toMatchObject([{ state: 'open', requiredPeople: 2 }]);
});

test.each([
  ['the same', (first) => first.toReversed()],
  ['new', () => requests(60).toReversed()],
])('a backlog at two nodes at once, under %s message ids, makes each case once', async (_ids, again) => {
  const first = requests(60);
  await Promise.all([inboxes[0].receive(first), inboxes[1].receive(again(first))]);
  await inboxes[0].receive(first);
  expect(await tally()).toMatchObject({ instances: 60, tasks: 60 });
  expect(await parked()).toEqual([]);
});

test.each([
  [{ model: 'unknown' }, 'not deployed'],
  [{ factsJson: '[1' }, 'not a JSON object'],
])('%j is parked alone, and stays parked when it comes again', async (overrides, cause) => {
  const bad = request('bad', overrides);
  await inboxes[0].receive([bad, ...requests(5)]);
  await inboxes[1].receive([bad, request(5), request(6)]);
  expect(await tally()).toMatchObject({ tasks: 7, commits: 6 });
  expect(await parked()).toEqual([expect.stringContaining(cause)]);
});

test.each(['withdraw', 'endSaga'])('a request that %s has overtaken makes no task', async (message) => {
  await t[message](`${prefix}-2`, 'cancelled');
  await inboxes[0].receive(requests(5));
  expect(await tally()).toMatchObject({ tasks: 4 });
  expect(await parked()).toEqual([]);
});

test('a withdrawal follows its request in the same batch', async () => {
  const withdrawal = record(1, { $case: 'processWithdrawn', value: { reason: 'Cancelled.' } });
  await inboxes[0].receive([...requests(3), withdrawal]);
  expect(await t.casesOf(`${prefix}-1`)).toMatchObject([{ state: 'withdrawn', tasks: [] }]);
  expect(await t.casesOf(`${prefix}-2`)).toMatchObject([{ state: 'open' }]);
});

test('reviews that end as they begin are each answered once', async () => {
  const content = Buffer.from(sketch.diagram('brief', '<endEvent id="end"/>', 'start -> end'));
  const id = await t.engine.deployments.deploy(modeller, 'brief', [{ name: 'brief.bpmn', content }]);
  await t.engine.deployments.approve(supervisor, id);
  await inboxes[0].receive([request(0, { model: 'brief' })]);
  await inboxes[0].receive([1, 2].map((n) => request(n, { model: 'brief' })));
  expect((await t.sent(prefix)).map(({ body }) => body.value.outcome)).toEqual(['none', 'none', 'none']);
});

test('a name that is cut in the middle of a character still makes its case', async () => {
  const creditorName = `aa ${Array.from({ length: 4 }, () => '𠮷'.repeat(41)).join(' ')}`;
  const factsJson = JSON.stringify({ payment: { creditorName, creditorAccount: '1' } });
  await inboxes[0].receive([request(0, { factsJson })]);
  expect([await parked(), await tally()]).toMatchObject([[], { tasks: 1 }]);
});
