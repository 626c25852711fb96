import { domain, generalLedger as ledger } from '@countersign/contracts';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { WAYS, euros, newId, only, startDomains } from './testing/domain-fixture.js';

const { UNDONE, CONFLICT, INVALID } = domain.RefusalCause;
const { DEBIT, CREDIT } = ledger.Direction;

/** Each step with its undo: `item` makes its content, and `effect` counts how often it stands. */
const STEPS = {
  reserve: {
    item: (correlationId, amount) => ({
      correlationId,
      debtorAccount: 'rich',
      amount,
      initiator: '',
      creditAccount: '',
      retryTailMs: 0,
    }),
    run: async (d, reservations) => (await d.positionKeeping.initiateReservation({ reservations })).outcomes,
    undo: async (d, correlationIds) =>
      (await d.positionKeeping.controlReservation({ correlationIds })).outcomes,
    effect: async (d, id) =>
      (await d.positionKeeping.retrieveReservation(only(id))).reservations.filter((r) => r.held).length,
  },
  assess: {
    item: (correlationId, amount) => ({ correlationId, debtorAccount: 'rich', amount }),
    run: async (d, payments) => (await d.risk.evaluateFraudEvaluationAssessment({ payments })).verdicts,
    undo: async (d, correlationIds) =>
      (await d.risk.controlFraudEvaluationAssessment({ correlationIds })).outcomes,
    effect: async (d, id) =>
      (await d.risk.retrieveFraudEvaluationAssessment(only(id))).assessments.filter((a) => a.usesLimit)
        .length,
  },
  screen: {
    item: (correlationId, amount) => ({
      correlationId,
      round: 1,
      texts: [{ field: 'remittance', text: amount.value }],
    }),
    run: async (d, payments) =>
      (await d.screening.evaluateRegulatoryComplianceAssessment({ payments })).verdicts,
    undo: async (d, correlationIds) =>
      (await d.screening.controlRegulatoryComplianceAssessment({ correlationIds })).closures,
    effect: async (d, id) =>
      (await d.screening.retrieveRegulatoryComplianceAssessment(only(id))).assessments.flatMap(
        (a) => a.rounds,
      ).length,
    keepsItsVerdict: true,
  },
  post: {
    item: (correlationId, amount) => ({
      correlationId,
      lines: [
        { accountId: 'a', direction: DEBIT, amount },
        { accountId: 'b', direction: CREDIT, amount },
      ],
    }),
    run: async (d, entries) => (await d.generalLedger.captureFinancialBookingLog({ entries })).outcomes,
    undo: async (d, correlationIds) =>
      (await d.generalLedger.controlFinancialBookingLog({ correlationIds })).outcomes,
    effect: async (d, id) => {
      const [log] = (await d.generalLedger.retrieveFinancialBookingLog(only(id))).logs;
      return log ? (log.posting.length - log.reversal.length) / 2 : 0;
    },
  },
};

const causes = (answers) => answers.map(({ refusal }) => refusal?.cause);

describe.each(WAYS)('what every domain promises, %s', (way) => {
  let fixture, one, two;
  beforeAll(async () => {
    fixture = await startDomains(way);
    [one, two] = fixture.nodes;
    const { positionKeeping, screening } = one;
    await screening.updateWatchlist({
      source: 'test',
      actor: 'test',
      entries: [{ id: '1', name: 'Listed', aliases: [], programmes: [] }],
    });
    await positionKeeping.initiateFinancialPositionLog({
      accounts: [{ id: 'rich', name: 'Rich', currency: 'EUR', debitableBy: [] }],
    });
    await STEPS.reserve.run(one, [
      { ...STEPS.reserve.item('funding', euros('1000000')), debtorAccount: 'internal:deposits:EUR' },
    ]);
    await positionKeeping.captureBooking({ bookings: [{ correlationId: 'funding', creditAccount: 'rich' }] });
  });
  afterAll(() => fixture.close());

  describe.each(Object.entries(STEPS))('%s', (_name, { item, run, undo, effect, keepsItsVerdict }) => {
    test('F3: attempts that run side by side take effect once, and get the same answer', async () => {
      const id = newId();
      const answers = await Promise.all(
        Array.from({ length: 10 }, (_, n) => run(n % 2 ? one : two, [item(id, euros('5'))])),
      );
      expect(causes(answers.flat())).toEqual(Array(10).fill(undefined));
      expect(await effect(one, id)).toBe(1);
    });

    test('the same key with other content is a conflict', async () => {
      const id = newId();
      expect(
        causes(await run(one, [item(id, euros('5')), item(id, euros('6')), item(id, euros('5'))])),
      ).toEqual([undefined, CONFLICT, undefined]);
    });

    test('F2: an undo that comes first refuses the step for good', async () => {
      const id = newId();
      expect(causes(await undo(one, [id]))).toEqual([undefined]);
      expect(causes(await run(two, [item(id, euros('5'))]))).toEqual([UNDONE]);
      expect(await effect(one, id)).toBe(0);
    });

    test('an undo can be repeated, and the step cannot be done again', async () => {
      const id = newId();
      await run(one, [item(id, euros('5'))]);
      expect(causes((await Promise.all([undo(one, [id, id]), undo(two, [id])])).flat())).toEqual([
        undefined,
        undefined,
        undefined,
      ]);
      expect(causes(await run(one, [item(id, euros('5'))]))).toEqual([UNDONE]);
      expect(await effect(one, id)).toBe(keepsItsVerdict ? 1 : 0);
    });

    test('a step that races its undo is either undone or refused', async () => {
      for (let race = 0; race < 15; race++) {
        const id = newId();
        const [[answer], [closure]] = await Promise.all([run(one, [item(id, euros('5'))]), undo(two, [id])]);
        expect([undefined, UNDONE]).toContain(answer.refusal?.cause);
        expect(closure.refusal).toBeUndefined();
        expect(await effect(one, id)).toBe(keepsItsVerdict && !answer.refusal ? 1 : 0);
      }
    });

    test('a malformed item fails none of its neighbours', async () => {
      const items = [
        item(newId(), euros('1')),
        item('a\0b', euros('1')),
        item(newId(), euros('1\0')),
        item(newId(), euros('1')),
      ];
      expect(causes(await run(one, items))).toEqual([undefined, INVALID, INVALID, undefined]);
    });

    test('a long list is answered in order', async () => {
      const ids = Array.from({ length: 2_500 }, newId);
      await undo(one, [ids[2_222]]);
      const answers = await run(
        one,
        ids.map((id) => item(id, euros('0.01'))),
      );
      expect(causes(answers)).toEqual(ids.map((_, index) => (index === 2_222 ? UNDONE : undefined)));
    });
  });

  test('after all that, every total still equals its records', async () => {
    expect(await one.positionKeeping.evaluateFinancialPositionLog({})).toEqual({ discrepancies: [] });
    expect(await one.risk.evaluateLimitUsage({})).toEqual({ discrepancies: [] });
    const { totals } = await one.generalLedger.retrieveTrialBalance({});
    expect(totals).toEqual([{ debits: totals[0].credits, credits: totals[0].debits }]);
  });
});
