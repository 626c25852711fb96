import { SUITES } from '@countersign/contract-suite';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { DOMAINS, loadList, resultsOf } from './testing/contract-runs.js';
import { WAYS, startDomains } from './testing/domain-fixture.js';

describe.each(WAYS)('what every domain promises, %s', (way) => {
  let fixture, one, two;
  beforeAll(async () => {
    fixture = await startDomains(way);
    [one, two] = fixture.nodes;
    await loadList(one);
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
});
