import { domain, generalLedger as ledger } from '@countersign/contracts';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { WAYS, euros, newId, only, startDomains } from './testing/domain-fixture.js';

const { INVALID } = domain.RefusalCause;

describe.each(WAYS)("each domain's own rules, %s", (way) => {
  let fixture, one, two;
  beforeAll(async () => {
    fixture = await startDomains(way);
    [one, two] = fixture.nodes;
  });
  afterAll(() => fixture.close());

  test('a call may have 10,000 items', async () => {
    const reverse = (length) =>
      one.generalLedger.controlFinancialBookingLog({ correlationIds: Array.from({ length }, newId) });
    expect((await reverse(10_000)).outcomes.filter(({ refusal }) => !refusal)).toHaveLength(10_000);
    await expect(reverse(10_001)).rejects.toThrow('may have 10000 items');
  });

  describe('Risk', () => {
    const assess = async (correlationId, debtorAccount, value, node = one) => {
      const payments = [{ correlationId, debtorAccount, amount: euros(value) }];
      const [{ refusal, referred }] = (await node.risk.evaluateFraudEvaluationAssessment({ payments }))
        .verdicts;
      return refusal?.reasonCode ?? (referred ? 'refer' : 'pass');
    };

    test('it refers from 10,000, and says by which rule', async () => {
      const id = newId();
      expect([await assess(newId(), 'a', '9999.99'), await assess(id, 'a', '10000')]).toEqual([
        'pass',
        'refer',
      ]);
      expect((await one.risk.retrieveFraudEvaluationAssessment(only(id))).assessments).toMatchObject([
        { rule: 'large-payment', explanation: expect.stringContaining('10000.00 EUR'), rulesVersion: 1 },
      ]);
    });

    test('the daily limit is exact under concurrency, and what is given back can be used again', async () => {
      const ids = Array.from({ length: 30 }, newId);
      const verdicts = await Promise.all(ids.map((id, n) => assess(id, 'busy', '100000', n % 2 ? one : two)));
      expect(verdicts.filter((verdict) => verdict === 'refer')).toHaveLength(10);
      expect(await assess(newId(), 'busy', '0.01')).toBe('AM14');

      await one.risk.controlFraudEvaluationAssessment({ correlationIds: [ids[verdicts.indexOf('refer')]] });
      expect(await assess(ids[verdicts.indexOf('AM14')], 'busy', '100000')).toBe('AM14');
      expect([await assess(newId(), 'busy', '100000'), await assess(newId(), 'busy', '0.01')]).toEqual([
        'refer',
        'AM14',
      ]);
    });
  });

  describe('Screening', () => {
    const list = (...names) =>
      one.screening.updateWatchlist({
        source: 'test',
        actor: 'operator',
        entries: names.map((name) => ({ id: name, name, aliases: [], programmes: [] })),
      });
    const screen = async (correlationId, round) => {
      const payments = [
        { correlationId, round, texts: [{ field: 'remittance', text: 'Alpha and Bravo', freeText: true }] },
      ];
      return (await two.screening.evaluateRegulatoryComplianceAssessment({ payments })).verdicts[0].hit;
    };

    test('with no list it clears nobody, and an empty list is refused', async () => {
      await expect(screen(newId(), 1)).rejects.toThrow(/No watchlist/);
      await expect(list()).rejects.toThrow(/entries: must not be empty/);
      await expect(list('...')).rejects.toThrow(/entries.0.name/);
    });

    test('matches past the limit of a round are hits of the next', async () => {
      const entries = Array.from({ length: 30 }, (_, n) => ({
        id: `${n}`,
        name: 'Alpha',
        aliases: [],
        programmes: [],
      }));
      const update = (listed) =>
        one.screening.updateWatchlist({ source: 'many', actor: 'operator', entries: listed });
      const id = newId();
      await update(entries);
      expect([await screen(id, 1), await screen(id, 2), await screen(id, 3)]).toEqual([true, true, false]);
      const [{ rounds }] = (await one.screening.retrieveRegulatoryComplianceAssessment(only(id))).assessments;
      expect(rounds.map(({ matches }) => matches.length)).toEqual([25, 5, 0]);
      await update(entries.map((entry) => ({ ...entry, name: 'Nobody' })));
    });

    test('a round keeps its verdict, and in a later one only a new match is a hit', async () => {
      const id = newId();
      expect([await list('Alpha'), await list('Alpha')]).toMatchObject([
        { list: { version: 1 } },
        { list: { version: 1 } },
      ]);
      expect([await screen(id, 1), await screen(id, 2)]).toEqual([true, false]);
      await list('Alpha', 'Bravo');
      expect([await screen(id, 2), await screen(id, 3), await screen(id, 4)]).toEqual([false, true, false]);
      await list('Gamma');
      expect(await screen(id, 1)).toBe(true);
      expect(
        (await one.screening.controlRegulatoryComplianceAssessment({ correlationIds: [id] })).closures,
      ).toEqual([{ roundsWithAHit: [1, 3] }]);
    });
  });

  test('the General Ledger refuses an entry that balances only across currencies', async () => {
    const lines = [
      { accountId: 'a', direction: ledger.Direction.DEBIT, amount: euros('1') },
      { accountId: 'b', direction: ledger.Direction.CREDIT, amount: { value: '1', currency: 'USD' } },
    ];
    const { outcomes } = await one.generalLedger.captureFinancialBookingLog({
      entries: [{ correlationId: newId(), lines }],
    });
    expect(outcomes).toMatchObject([
      { refusal: { cause: INVALID, detail: expect.stringContaining('debits must equal credits') } },
    ]);
  });
});
