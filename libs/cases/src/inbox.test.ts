import { sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import {
  auditor,
  listOf,
  modeller,
  officer1,
  officer2,
  openTestSide,
  person,
  supervisor,
} from './testing/test-side.js';

const HOUR_MS = 3_600_000;
let t;

const hit = (key, creditorName, value, hours, overrides = {}) => {
  const payment = { creditorName, creditorAccount: `account of ${key}`, amount: { value, currency: 'EUR' } };
  const factsJson = JSON.stringify({ cause: 'sanctions-hit', payment, ...overrides });
  return t.request(key, { factsJson, dueAt: new Date(Date.now() + hours * HOUR_MS) });
};
const page = (caller, query = {}) => t.engine.inbox.page(caller, query);
const keys = async (caller, query) => (await page(caller, query)).data.map((row) => row.businessKey);
const taskOf = async (key) => (await page(auditor, { view: 'all', search: key })).data[0].id;

async function run(key, attributes, variables, instances = 1) {
  const content = Buffer.from(sketch.diagram(key, 'start -> work', `<userTask id="work" ${attributes}/>`));
  await t.engine.deployments.deploy(modeller, key, [{ name: `${key}.bpmn`, content }]);
  for (let n = 0; n < instances; n++) {
    const request = {
      by: 'key',
      definition: key,
      businessKey: `${key}-${n}`,
      variables: listOf(variables(n)),
    };
    await t.engine.instances.start(modeller, request);
  }
}

beforeAll(async () => {
  t = await openTestSide();
  await hit('late', 'Müller & Söhne GmbH', '900.00', -1);
  await hit('soon', 'Acme Trading', '92233720368547758.07', 1);
  await hit('later', 'Acmeville Shipping', '1250.50', 5, { cause: 'release' });
});
afterAll(() => t.close());

describe('the inbox', () => {
  test('says what each task is about, with every digit', async () => {
    const { data, total, causes, counts } = await page(officer1);

    expect(data[1]).toMatchObject({
      businessKey: 'soon',
      name: 'First review',
      cause: 'sanctions-hit',
      counterparty: 'Acme Trading',
      amount: '92233720368547758.07',
      currency: 'EUR',
    });
    expect({ total, causes }).toEqual({ total: 3, causes: ['release', 'sanctions-hit'] });
    expect(counts).toEqual({
      'to-do': { total: 3 },
      mine: { total: 0 },
      groups: { total: 3 },
      overdue: { total: 1 },
    });
  });

  test.each([
    [{}, ['late', 'soon', 'later']],
    [{ sort: 'amount' }, ['soon', 'later', 'late']],
    [{ sort: 'newest', start: 1, size: 1 }, ['soon']],
    [{ view: 'overdue' }, ['late']],
    [{ view: 'overdue', sort: 'amount' }, ['late']],
    [{ view: 'overdue', sort: 'amount', search: 'acme' }, []],
    [{ cause: 'release' }, ['later']],
    [{ search: 'SOHNE, muller' }, ['late']],
    [{ search: 'acme' }, ['soon']],
    [{ search: 'acm', sort: 'newest' }, ['later', 'soon']],
    [{ search: '1,250.50' }, ['later']],
    [{ search: "':* | !" }, []],
  ])('%j lists %j', async (query, expected) => {
    expect(await keys(officer1, query)).toEqual(expected);
  });

  test('takes any text as a search', async () => {
    const searches = fc.asyncProperty(fc.string({ unit: 'binary', maxLength: 90 }), async (search) => {
      expect((await page(officer1, { search })).total).toBeLessThanOrEqual(3);
    });
    await fc.assert(searches, { seed: 1, numRuns: 40 });
  });

  test('keeps a second review out of the to-do list of whoever gave the first', async () => {
    await t.vote('late', officer1, 'approve');

    expect(await keys(officer1)).toEqual(['soon', 'later']);
    expect(await keys(officer1, { view: 'groups' })).toContain('late');
    expect(await keys(officer2)).toContain('late');
  });

  test('shows a review to nobody who may not see it, even if it is assigned to them', async () => {
    const stranger = person('stranger', 'lending');
    await t.engine.tasks.act(supervisor, await taskOf('soon'), { action: 'assign', assignee: 'stranger' });

    for (const caller of [stranger, modeller, person('client', 'payments')]) {
      for (const query of [
        {},
        { view: 'all' },
        { view: 'all', group: 'compliance' },
        { view: 'all', search: 'acme' },
      ]) {
        expect(await page(caller, query)).toMatchObject({ data: [], total: 0 });
      }
    }
    expect(await keys(supervisor, { view: 'all', assignee: 'stranger' })).toEqual(['soon']);
  });

  test('gives a supervisor, and no officer, the load of each person and group', async () => {
    const { people, groups } = await t.engine.team.load(supervisor);

    expect(people).toMatchObject([{ name: 'stranger', open: 1, overdue: 0 }]);
    expect(groups).toMatchObject([
      { name: 'compliance', open: 2, overdue: 1, byCause: { release: 1, 'sanctions-hit': 1 } },
    ]);
    await expect(t.engine.team.load(officer1)).rejects.toThrow('compliance-supervisors');
  });

  test('offers a task that names nobody to modellers', async () => {
    await run('bare', '', () => ({ amount: 12.5, counterparty: 'Half a \u{1F600}'.padStart(256) }));

    expect((await page(modeller)).data).toMatchObject([
      { businessKey: 'bare-0', cause: 'bare', amount: '12.5' },
    ]);
    expect(await keys(officer1, { cause: 'bare' })).toEqual([]);
  });

  test('pages and searches a long list in order, with a task of two groups once', async () => {
    const clerk = person('clerk', 'east', 'west');
    const variables = (n) => ({ amount: String(n), counterparty: n % 500 === 7 ? 'Rare' : 'Common' });
    await run(
      'long',
      'flowable:candidateGroups="east,west" flowable:dueDate="2020-01-01T00:00:00Z"',
      variables,
      1_010,
    );
    const amounts = async (query) =>
      (await page(clerk, { sort: 'amount', size: 2, ...query })).data.map((row) => row.amount);

    expect(await amounts({ start: 1 })).toEqual(['1008', '1007']);
    expect(await amounts({ search: 'comm', start: 1 })).toEqual(['1008', '1006']);
    expect(await amounts({ search: 'rare', start: 1 })).toEqual(['507', '7']);
    expect(await amounts({ view: 'overdue' })).toEqual(['1009', '1008']);
    expect(await amounts({ view: 'overdue', search: 'common' })).toEqual(['1009', '1008']);
    expect(await page(clerk)).toMatchObject({ total: 1_000, totalIsLowerBound: true });
    expect(await page(clerk, { search: 'rare' })).toMatchObject({ total: 3 });
  });
});

test('those who take the next case at once, on two nodes, each get another', async () => {
  await run('queue', 'flowable:candidateGroups="desk"', () => ({}), 10);
  const taken = await Promise.all(
    Array.from({ length: 12 }, (_, n) =>
      [t.side, t.other][n % 2].engine.inbox.takeNext(person(`clerk-${n}`, 'desk'), {}),
    ),
  );

  expect(new Set(taken.flatMap((row) => row?.id ?? [])).size).toBe(10);
  expect(taken.filter((row, n) => row?.assignee === `clerk-${n}`)).toHaveLength(10);
  expect(await t.side.db.query("SELECT FROM audit_entries WHERE subject LIKE '%/refusals'")).toEqual([]);
});

test('the next case is the most urgent that the person may do, and that awaits no answer', async () => {
  await hit('asked', 'Anybody', '1.00', -2);
  await t.engine.questions.ask(officer2, await taskOf('asked'), { to: 'sender', topics: ['purpose'] });

  expect(await t.engine.inbox.takeNext(officer1, {})).toMatchObject({
    businessKey: 'later',
    assignee: 'officer-1',
  });
  expect(await t.engine.inbox.takeNext(officer1, {})).toBeUndefined();
  expect(await t.engine.inbox.takeNext(officer2, {})).toMatchObject({ businessKey: 'late' });
});

test('a change on one node reaches those on another who may see it, and not the payer', async () => {
  const heard = new Set();
  const stops = [person('client', 'payments'), officer2].map((caller) =>
    t.other.engine.changes.listen(caller, () => heard.add(caller.subject)),
  );
  // Everybody is woken once, when the node begins to listen.
  await eventually(() => expect(heard).toContain('officer-2'));
  t.engine.changes.ring();
  await new Promise((resolve) => {
    stops.push(t.other.db.wakeups.listen('all sent', resolve));
    t.side.db.wakeups.ring('all sent');
  });
  heard.clear();
  await t.vote('later', officer1, 'approve');

  await eventually(() => expect([...heard]).toEqual(['officer-2']));
  for (const stop of stops) stop();
});

test('earlier decisions on a party are found by its name, its account or a name that was screened', async () => {
  const decided = async (key, ...facts) => {
    await hit(key, ...facts);
    for (const officer of [officer1, officer2]) await t.vote(key, officer, 'reject');
  };
  const payment = {
    creditorName: 'Renamed',
    creditorAccount: 'account of now',
    amount: { value: '1', currency: 'EUR' },
  };
  await decided('by-name', 'PÉREZ, Ana', '1', 1);
  await decided('by-account', '', '1', 1, { payment });
  await decided('by-match', 'A Bank', '1', 1, {
    matches: [{ field: 'ultimateCreditor', screenedText: 'Ana Perez' }],
  });
  await decided('other', 'Ana Perez Lopez', '1', 1);
  await hit('undecided', 'Ana Perez', '1', 1);
  await hit('now', 'Ana Perez', '1', 1);
  const query = { decidedOnPartyOf: (await t.casesOf('now'))[0].id };

  const { data } = await t.side.cases.list(officer1, query);
  expect(data.map((found) => found.businessKey)).toEqual(['by-name', 'by-account', 'by-match']);
  expect((await t.side.cases.list(modeller, query)).data).toEqual([]);
});
