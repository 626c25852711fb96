import { compliance } from '@countersign/contracts';
import { HELD, LISTED, PAID, UNTOUCHED, newId } from '@countersign/harness';
import { connect } from '@countersign/rpc';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { parse } from 'csv-parse/sync';
import { RIG_START_MS, Rig } from '../rig/rig.js';

let rig, bank;
const clients = [];
const screening = (user) => bank.as(user).screening;
const pay = (order) => bank.as('client').pay(order);

function grpc(user) {
  const tokens = { token: () => rig.stack.token(user) };
  const options = { address: rig.payments.grpcAddress, tokens, deadlineMs: 30_000 };
  return clients[clients.push(connect(compliance.ComplianceServiceDefinition, options)) - 1];
}

/** Two officers approve, each with or without a tick in the box. */
async function approve(order, ...ticks) {
  for (const [index, remember] of ticks.entries()) {
    const { id } = await bank.openTask(order);
    await bank
      .as(`officer-${index + 1}`)
      .completeTask(id, { decision: 'approve', reason: 'A namesake', remember });
  }
  expect((await bank.ended(order)).status).toBe('settled');
}

beforeAll(async () => {
  rig = await Rig.start(() => ({ REQUIRED_WATCHLISTS: 'own' }));
  ({ bank } = rig);
}, RIG_START_MS);
afterEach(async () => expect(await bank.breaks()).toEqual([]));
afterAll(() => {
  for (const client of clients) client.close();
  return rig?.stop();
});

test('payments wait while a required list is missing, can be cancelled, and go on once it is imported', async () => {
  const [waiting, cancelled] = [await bank.order(), await bank.order()];
  await Promise.all([pay(waiting), pay(cancelled)]);
  await eventually(async () => {
    const { raw } = await rig.temporal.workflow.getHandle(`payment/${waiting.correlationId}`).describe();
    expect(raw.pendingActivities[0]?.attempt).toBeGreaterThan(5);
  }, 50_000);
  expect([(await bank.payment(waiting)).status, await bank.money(waiting)]).toEqual(['processing', HELD]);
  expect((await screening('operator').lists()).problems).toEqual([{ source: 'own', problem: 'missing' }]);
  await bank.as('client').cancelPayment(cancelled.correlationId);

  const content = 'id;name;date of birth;weak aliases\n1;Vladimir Morozov;1961-04-12;The Accountant';
  await screening('operator').importLists([{ name: 'own.csv', content }]);
  expect([(await bank.ended(waiting)).status, await bank.money(waiting)]).toEqual(['settled', PAID]);
  expect([(await bank.ended(cancelled)).status, await bank.money(cancelled)]).toEqual([
    'cancelled',
    UNTOUCHED,
  ]);
});

test('every party is screened, and its details reach the case', async () => {
  const ultimateCreditor = {
    name: 'Морозов Владимир',
    birthDate: '1961-04-12',
    address: '14 Harbour Street',
    identifiers: ['P-1'],
  };
  const others = { debtor: { name: LISTED }, ultimateDebtor: { name: LISTED }, otherText: `Via ${LISTED}` };
  const order = await bank.inReview('plain', {
    ultimateCreditor,
    ...others,
    remittance: 'For the accountant',
  });
  const [{ facts }] = await bank.cases(order);
  expect(facts.payment).toMatchObject({ ultimateCreditor, ...others });
  expect(facts.matches.map(({ field }) => field).sort()).toEqual([
    'debtor',
    'otherText',
    'ultimateCreditor',
    'ultimateDebtor',
  ]);
  expect(facts.matches.find(({ source }) => source === 'own')).toMatchObject({
    entryName: 'Vladimir Morozov',
    listVersion: 1,
    matchedWords: ['Морозов', 'Владимир'],
    party: { address: '14 Harbour Street' },
    evidence: [{ kind: 'weak-alias' }, { kind: 'birth-date', agrees: true }],
  });
});

test('a hit is remembered only if both officers choose so, and until it is revoked', async () => {
  const first = await bank.inReview('hit');
  const again = () => ({ ...first, correlationId: newId() });
  await approve(first, true, false);
  const second = again();
  await pay(second);
  await approve(second, true, true);

  const third = again();
  await pay(third);
  expect([(await bank.ended(third)).status, await bank.cases(third)]).toEqual(['settled', []]);
  const { items } = await screening('auditor').clearances({ customer: first.debtorAccount });
  expect(items).toMatchObject([
    { correlationId: second.correlationId, approvedBy: ['officer-1', 'officer-2'], uses: 1 },
  ]);
  const [{ id }] = items;
  expect((await grpc('auditor').listClearanceUses({ id })).items).toMatchObject([
    { correlationId: third.correlationId },
  ]);

  await expect(screening('auditor').revoke(id, 'New owner')).rejects.toMatchObject({ status: 403 });
  expect(await screening('officer-1').revoke(id, 'New owner')).toMatchObject({
    state: 'revoked',
    revokedBy: 'officer-1',
  });
  const fourth = again();
  await pay(fourth);
  expect((await bank.openTask(fourth)).name).toBeDefined();
});

test('blocked and rejected hits are exported by date, and text stays text', async () => {
  const from = new Date().toISOString();
  const [blocked, rejected, referral] = await Promise.all([
    bank.inReview('hit', { remittance: '=1+1' }),
    bank.inReview('hit'),
    bank.inReview('referral'),
  ]);
  await bank.decide(referral, 'reject', 'officer-1');
  for (const [order, decision] of [
    [blocked, 'block'],
    [rejected, 'reject'],
  ]) {
    await bank.decide(order, decision, 'officer-1', 'officer-2');
    await bank.ended(order);
  }

  const officer = screening('officer-1');
  expect(
    parse(await (await officer.exportHits({ from })).text(), { columns: true, bom: true }),
  ).toMatchObject([
    {
      correlationId: blocked.correlationId,
      decision: 'block',
      amount: '100.00',
      remittance: "'=1+1",
      entryName: LISTED,
      list: 'test@1',
    },
    { correlationId: rejected.correlationId, decision: 'reject', decidedBy: 'officer-1\nofficer-2' },
  ]);
  const ids = async (query) => (await officer.hits(query)).items.map(({ correlationId }) => correlationId);
  expect(await ids({ from, limit: 1 })).toEqual([blocked.correlationId]);
  expect(await ids({ from, after: blocked.correlationId })).toEqual([rejected.correlationId]);
  expect(await ids({ to: from })).toEqual([]);
  expect((await grpc('auditor').listStoppedHits({ decision: 'block' })).items).toMatchObject([
    { correlationId: blocked.correlationId, matches: [{ entryName: LISTED }] },
  ]);
  await expect(officer.exportHits({ from: '1 March' })).rejects.toMatchObject({ status: 400 });
});

test('over gRPC, a list that drops many entries waits for a supervisor, who sees the difference', async () => {
  const load = async (...names) => {
    const files = [{ name: 'ships.csv', content: Buffer.from(['name', ...names].join('\n')) }];
    return (await grpc('operator').importWatchlists({ files })).items[0].list;
  };
  const isListed = async (name) => (await grpc('officer-1').screenName({ name, identifiers: [] })).hit;
  await load('Aurelia', 'Borealis', 'Cassiopeia', 'Delphinus');
  const { source, version, state } = await load('Aurelia');
  expect([state, await isListed('Borealis')]).toEqual(['waiting', true]);
  const { items } = await grpc('supervisor').listWatchlistChanges({ source, version, change: 'removed' });
  expect(items.map(({ before }) => before.name)).toEqual(['Borealis', 'Cassiopeia', 'Delphinus']);

  const decision = { source, version, approve: true, reason: 'Scrapped' };
  await expect(grpc('officer-1').decideWatchlist(decision)).rejects.toThrow(/PERMISSION_DENIED/);
  await grpc('supervisor').decideWatchlist(decision);
  expect(await isListed('Borealis')).toBe(false);
});

test('a faulty file changes no list, and a paying caller can ask nothing', async () => {
  const files = [
    { name: 'fine.csv', content: 'name\nAurelia' },
    { name: 'un.xml', content: '<CONSOLIDATED_LIST><INDIVIDUALS>' },
  ];
  await expect(screening('operator').importLists(files)).rejects.toThrow(/un.xml: is cut off/);
  expect((await screening('operator').versions('fine')).items).toEqual([]);
  await expect(
    screening('operator').importLists([{ name: 'odd.csv', content: 'id,name\nX7,...' }]),
  ).rejects.toThrow(/the entry "X7", name: must have a letter/);

  const client = screening('client');
  const calls = [
    client.screen({ name: LISTED }),
    client.lists(),
    client.clearances(),
    client.hits(),
    client.exportHits(),
  ];
  expect((await Promise.allSettled(calls)).map(({ reason }) => reason?.status)).toEqual(calls.map(() => 403));
});
