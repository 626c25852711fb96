import { randomUUID } from 'node:crypto';
import { Database } from '@countersign/database';
import { createTestDatabase } from '@countersign/testing';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from '@jest/globals';
import { z } from 'zod';
import { screening, screeningSchema } from './screening.js';
import { screeningSettings } from './settings.js';

const DAY_MS = 86_400_000;
const LISTED = 'Example Embargoed Trading Ltd';

let database, db, now, one, two;
const node = (settings) => screening(db, () => now, settings);
const pass = (days) => (now = new Date(now.getTime() + days * DAY_MS));

beforeAll(async () => {
  database = await createTestDatabase();
  db = await Database.open({ url: database.url, ...screeningSchema });
});
beforeEach(async () => {
  await db.query('DELETE FROM watchlist');
  now = new Date('2026-03-01T12:00:00Z');
  [one, two] = [node(), node()];
});
afterAll(async () => {
  await db?.close();
  await database?.drop();
});

const entry = (name, more = {}) => ({ id: name, name, aliases: [], programmes: [], ...more });
const many = (count) => Array.from({ length: count }, (_, n) => entry(`Hull ${100_000 + 1_111 * n}`));
const load = async (source, entries, more = {}) =>
  (await one.updateWatchlist({ source, entries, actor: 'operator', ...more })).list;
const decide = async (version, approve, actor = 'supervisor') =>
  (await one.controlWatchlist({ source: 'own', version, approve, actor, reason: 'Checked' })).list;
const listsWith = async (text) =>
  (await two.evaluateText({ text: { field: 'name', text } })).matches.map(
    (match) => `${match.source}@${match.listVersion}`,
  );
const states = async () => (await two.retrieveWatchlists({ source: 'own' })).lists.map(({ state }) => state);

const payment = (customer, { name = LISTED, account = 'GB1', party, remittance } = {}) => ({
  correlationId: randomUUID(),
  round: 1,
  texts: [
    { field: 'creditorName', text: name, party },
    ...(remittance ? [{ field: 'remittance', text: remittance, freeText: true }] : []),
  ],
  relationship: { customer, counterpartyName: name, counterpartyAccount: account },
});
const isHit = async (sent, on = two) =>
  (await on.evaluateRegulatoryComplianceAssessment({ payments: [sent] })).verdicts[0].hit;

test('a single payment is answered while a long list is held up', async () => {
  await load('own', [entry(LISTED)]);
  const payments = Array.from({ length: 100 }, () => payment('ACME'));
  await isHit(payments[0]);
  let long;
  await db.transaction(async (tx) => {
    await tx.query('SELECT FROM assessment WHERE correlation_id = $1 FOR UPDATE', [
      payments[0].correlationId,
    ]);
    long = two.evaluateRegulatoryComplianceAssessment({ payments });
    expect(await isHit(payment('ACME'))).toBe(true);
  });
  expect((await long).verdicts.every(({ hit }) => hit)).toBe(true);
});

test('a payment is screened against a list that came into force after its search began', async () => {
  await load('own', [entry('Harmless Supplies')]);
  expect(await isHit(payment('ACME'))).toBe(false);
  await load('own', [entry('Harmless Supplies'), entry(LISTED)]);
  expect(await isHit(payment('ACME'))).toBe(true);
});

describe('a list', () => {
  test('replaces only its own source, on every node at once', async () => {
    await Promise.all([load('own', [entry(LISTED)]), load('other', [entry(LISTED)])]);
    expect(await listsWith(LISTED)).toEqual(['other@1', 'own@1']);
    expect(await load('own', [entry('Harmless Supplies')])).toMatchObject({
      version: 2,
      state: 'in-force',
      difference: { added: 1, changed: 0, removed: 1 },
    });
    expect([await listsWith(LISTED), await listsWith('Harmless Supplies')]).toEqual([['other@1'], ['own@2']]);
  });

  test('is never seen half swapped', async () => {
    const version = (n) => [...many(300), entry(LISTED, { id: `moves-${n}` })];
    await load('own', version(0));
    const seen = [];
    for (let n = 1; n <= 3; n++) {
      let loaded = false;
      const loading = load('own', version(n)).finally(() => (loaded = true));
      while (!loaded) seen.push((await listsWith(LISTED)).length);
      await loading;
    }
    expect(new Set(seen)).toEqual(new Set([1]));
  });

  test('keeps its version when the same entries come in another order', async () => {
    await load('own', many(3));
    pass(1);
    expect(await load('own', many(3).toReversed())).toMatchObject({ version: 1, confirmedAt: now });
  });

  test.each([
    [[], /entries: must not be empty/],
    [[entry('A Firm'), entry('A Firm')], /two have "A Firm"/],
    [[entry('...')], /entries.0.name: must have a letter/],
  ])('with the entries %j is refused', async (entries, message) => {
    await expect(load('own', entries)).rejects.toThrow(message);
    expect(await states()).toEqual([]);
  });

  test.each([
    [4, 2, 'in-force'],
    [4, 3, 'waiting'],
    [100, 10, 'in-force'],
    [100, 11, 'waiting'],
    [400, 20, 'in-force'],
    [2_100, 101, 'waiting'],
  ])('of %i entries that drops %i is %s', async (size, dropped, state) => {
    await load('own', many(size));
    expect(await load('own', many(size - dropped))).toMatchObject({
      state,
      difference: { removed: dropped },
    });
  });

  test('waits if it has lost its aliases, or is older than the one in force', async () => {
    const withAliases = many(20).map((each) => ({ ...each, aliases: [`${each.name} Prime`] }));
    await load('own', withAliases, { publishedOn: '2026-02-27' });
    expect((await load('own', many(20))).heldBecause).toBe('It drops 20 of 40 names and aliases.');
    const older = await load('own', withAliases.slice(1), { publishedOn: '2026-02-26' });
    expect(older.heldBecause).toMatch(/published on 2026-02-26/);
    expect(await states()).toEqual(['waiting', 'overtaken', 'in-force']);
  });
});

describe('a list that drops many entries', () => {
  const changed = { ...many(1)[0], programmes: ['NEW'] };
  beforeEach(async () => {
    await load('own', [...many(20), entry(LISTED)]);
    await load('own', [changed, entry('Newly Listed Shipping')]);
  });

  test('shows its difference, page by page', async () => {
    const page = async (change, more) =>
      (await two.retrieveWatchlistDifference({ source: 'own', version: 2, change, ...more })).changes;
    expect(await page('changed')).toEqual([{ id: changed.id, before: many(1)[0], after: changed }]);
    expect(await page('added')).toEqual([
      { id: 'Newly Listed Shipping', after: entry('Newly Listed Shipping') },
    ]);
    const first = await page('removed', { limit: 15 });
    const rest = await page('removed', { after: first.at(-1).id });
    expect([...first, ...rest].map(({ before }) => before)).toEqual([entry(LISTED), ...many(20).slice(1)]);
  });

  test('comes into force only when somebody else approves it', async () => {
    await expect(decide(2, true, 'operator')).rejects.toThrow(/cannot approve/);
    expect(await listsWith(LISTED)).toEqual(['own@1']);
    const approved = await decide(2, true);
    expect(approved).toMatchObject({ state: 'in-force', decidedBy: 'supervisor', reason: 'Checked' });
    expect([await listsWith(LISTED), await decide(2, true)]).toEqual([[], approved]);
    await expect(decide(2, false)).rejects.toMatchObject({ kind: 'conflict' });
  });

  test('changes nothing if it is refused', async () => {
    await decide(2, false);
    await expect(decide(2, true)).rejects.toMatchObject({ kind: 'conflict' });
    expect([await states(), await listsWith(LISTED)]).toEqual([['refused', 'in-force'], ['own@1']]);
  });

  test('cannot be approved once the whole list has come again', async () => {
    await load('own', [...many(20), entry(LISTED)]);
    await expect(decide(2, true)).rejects.toThrow(/it is overtaken/);
  });
});

test('by default nobody is cleared while the OFAC or the UN list is missing or stale', async () => {
  const strict = node(z.object(screeningSettings).parse({}));
  const harmless = () => payment('a', { name: 'Harmless Supplies' });
  const earlier = harmless();
  await load('ofac-sdn', [entry(LISTED)]);
  await expect(isHit(earlier, strict)).rejects.toThrow(/watchlist un is missing/);
  await expect(strict.evaluateText({ text: earlier.texts[0] })).rejects.toMatchObject({
    kind: 'unavailable',
  });
  pass(2);
  await load('un', many(1));
  expect(await isHit(earlier, strict)).toBe(false);

  pass(1);
  await expect(isHit(harmless(), strict)).rejects.toThrow(/watchlist ofac-sdn is stale/);
  expect((await strict.retrieveWatchlists({})).problems).toEqual([{ source: 'ofac-sdn', problem: 'stale' }]);
  expect(await isHit(earlier, strict)).toBe(false);
  await load('ofac-sdn', [entry(LISTED)]);
  expect(await isHit(harmless(), strict)).toBe(false);
});

describe('a clearance', () => {
  const details = {
    kind: '',
    weakAliases: [],
    birthDates: ['1970'],
    addresses: [],
    identifiers: [],
    nationalities: [],
    remarks: '',
  };
  let customer;
  const remember = ({ correlationId }) =>
    one.initiateClearance({
      correlationId,
      round: 1,
      approvedBy: ['officer-1', 'officer-2'],
      approvedAt: now,
    });
  const clearances = async (state) => (await two.retrieveClearances({ customer, state })).clearances;
  async function clear(sent = payment(customer)) {
    expect(await isHit(sent)).toBe(true);
    await remember(sent);
    return sent;
  }
  beforeEach(async () => {
    customer = randomUUID();
    await load('own', [entry(LISTED, { details })]);
  });

  test('lets the same payment pass, and records each use once', async () => {
    const cleared = await clear();
    const again = payment(customer, { name: LISTED.toUpperCase() });
    expect([await isHit(again), await isHit(again)]).toEqual([false, false]);
    const [clearance] = await clearances('active');
    expect(clearance).toMatchObject({ correlationId: cleared.correlationId, entryName: LISTED, uses: 1 });
    expect((await two.retrieveClearanceUses({ id: clearance.id })).uses).toMatchObject([
      { correlationId: again.correlationId, usedAt: now },
    ]);
    const selection = { correlationIds: [again.correlationId], after: '', upTo: '', limit: 1 };
    expect(
      (await two.retrieveRegulatoryComplianceAssessment({ selection })).assessments[0].rounds,
    ).toMatchObject([
      {
        lists: 'own@1',
        matches: [],
        remembered: [{ clearanceId: clearance.id, match: { entryName: LISTED } }],
      },
    ]);
  });

  test.each([
    ['customer', () => payment('another')],
    ['name', () => payment(customer, { name: 'Example Embargoed Trading' })],
    ['account', () => payment(customer, { account: 'GB2' })],
    ['place in the payment', () => payment(customer, { remittance: `For ${LISTED}` })],
    [
      'birth date, which is the listed one',
      () => payment(customer, { party: { birthDate: '1970-05-01', identifiers: [] } }),
    ],
  ])('does not cover another %s', async (_what, other) => {
    await clear();
    expect(await isHit(other())).toBe(true);
  });

  test('covers the same words in the text of another invoice', async () => {
    await clear(payment(customer, { remittance: `${LISTED}, invoice 1041` }));
    expect(await isHit(payment(customer, { remittance: `${LISTED}, invoice 1042` }))).toBe(false);
  });

  test('outlasts a new version of the list, but not of the entry', async () => {
    await clear();
    await load('own', [entry(LISTED, { details }), ...many(1)]);
    expect(await isHit(payment(customer))).toBe(false);
    await load('own', [entry(LISTED, { details, programmes: ['NEW'] }), ...many(1)]);
    expect(await isHit(payment(customer))).toBe(true);
  });

  test('expires after 90 days', async () => {
    await clear();
    pass(89);
    expect(await isHit(payment(customer))).toBe(false);
    pass(1);
    expect([await isHit(payment(customer)), (await clearances('expired')).length]).toEqual([true, 1]);
  });

  test('is revoked with its twins, and a repeat does not bring it back', async () => {
    const twin = payment(customer);
    await isHit(twin);
    const cleared = await clear();
    await remember(twin);
    const [{ id }] = await clearances();
    await one.controlClearance({ id, actor: 'officer-1', reason: 'New owner' });
    const { clearance } = await one.controlClearance({ id, actor: 'officer-2', reason: 'Again' });
    expect(clearance).toMatchObject({ state: 'revoked', revokedBy: 'officer-1', reason: 'New owner' });
    await remember(cleared);
    expect([await isHit(payment(customer)), (await clearances('revoked')).length]).toEqual([true, 2]);
  });
});
