import { SUITES, runSuite } from '@countersign/contract-suite';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { WAYS, startDomains } from './testing/domain-fixture.js';
import { SABOTEURS } from './testing/saboteurs.js';

const DOMAINS = [
  ['position-keeping', 'positionKeeping'],
  ['risk', 'risk'],
  ['screening', 'screening'],
  ['general-ledger', 'generalLedger'],
];

async function resultsOf(suite, nodes) {
  const results = [];
  for await (const result of runSuite(suite, {
    nodes,
    currency: 'EUR',
    listedName: 'Listed Trading',
    holdMs: 20,
  }))
    results.push(result);
  return results;
}

describe.each(WAYS)('what every domain promises, %s', (way) => {
  let fixture, one, two;
  beforeAll(async () => {
    fixture = await startDomains(way);
    [one, two] = fixture.nodes;
    await one.screening.updateWatchlist({
      source: 'test',
      actor: 'test',
      entries: [{ id: '1', name: 'Listed Trading', aliases: [], programmes: [] }],
    });
  });
  afterAll(() => fixture.close());

  test.each(DOMAINS)('F2, F3, F11: %s keeps every promise, on two nodes', async (name, key) => {
    const results = await resultsOf(SUITES[name], [one[key], two[key]]);
    expect(results.filter(({ outcome }) => outcome !== 'kept')).toEqual([]);
    expect(results).toHaveLength(SUITES[name].checks.length);
  });

  test("the suite leaves the bank's own accounts as it found them", async () => {
    const accountIds = ['blocked-funds', 'clearing', 'deposits'].map((purpose) => `internal:${purpose}:EUR`);
    const { accounts } = await one.positionKeeping.retrieveFinancialPositionLog({ accountIds });
    expect(accounts.map(({ available }) => available.value)).toEqual(['0.00', '0.00', '0.00']);
  });

  if (way !== 'in process') return;

  describe.each(DOMAINS)('the suite fails a %s that breaks', (name, key) => {
    const { checks } = SUITES[name];

    test.each(checks.map((check) => [check.id, check]))('%s', async (id, check) => {
      const broken = { ...one[key], ...SABOTEURS[name][id](one[key]) };
      // These two look at what other checks have left behind.
      const before = ['totals', 'tidy'].includes(id) ? [checks[0]] : [];
      const results = await resultsOf({ ...SUITES[name], checks: [...before, check] }, [broken]);
      expect(results.at(-1)).toMatchObject({
        id,
        outcome: 'broken',
        detail: expect.stringMatching(/^Expected|whole list is refused|undoes nothing|Deadlock/),
      });
    });
  });
});
