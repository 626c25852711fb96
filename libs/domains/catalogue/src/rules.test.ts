import { domain, generalLedger as ledger } from '@countersign/contracts';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { WAYS, euros, newId, only, startDomains } from './testing/domain-fixture.js';

const { UNDONE, CONFLICT, INVALID } = domain.RefusalCause;

describe.each(WAYS)("each domain's own rules, %s", (way) => {
  let fixture, one, two;
  beforeAll(async () => {
    fixture = await startDomains(way);
    [one, two] = fixture.nodes;
  });
  afterAll(() => fixture.close());

  describe('Position Keeping', () => {
    const reserve = async (correlationId, debtorAccount, value, more = {}, node = one) => {
      const reservation = {
        correlationId,
        debtorAccount,
        amount: euros(value),
        initiator: '',
        creditAccount: '',
        retryTailMs: 0,
        ...more,
      };
      return (await node.positionKeeping.initiateReservation({ reservations: [reservation] })).outcomes[0]
        .refusal;
    };
    const book = async (correlationId, creditAccount, notAfter, node = one) =>
      (await node.positionKeeping.captureBooking({ bookings: [{ correlationId, creditAccount, notAfter }] }))
        .outcomes[0].refusal;
    const bar = async (id, node = one) =>
      (await node.positionKeeping.controlBooking({ correlationIds: [id] })).outcomes[0].bookedTo;
    const position = async (id) => {
      const [{ booked, reserved, available }] = (
        await one.positionKeeping.retrieveFinancialPositionLog({ accountIds: [id] })
      ).accounts;
      return [booked.value, reserved.value, available.value];
    };
    async function fund(account, value) {
      const id = newId();
      await reserve(id, 'internal:deposits:EUR', value);
      await book(id, account);
    }
    async function account(value, currency = 'EUR') {
      const id = newId();
      await one.positionKeeping.initiateFinancialPositionLog({
        accounts: [{ id, name: 'Holder', currency, debitableBy: ['client'] }],
      });
      if (value) await fund(id, value);
      return id;
    }

    test('a reservation holds funds, and its booking moves them', async () => {
      const [from, to, id] = [await account('100'), await account(), newId()];
      await reserve(id, from, '30.50');
      expect(await position(from)).toEqual(['100.00', '30.50', '69.50']);
      expect([await book(id, to), await book(id, to)]).toEqual([undefined, undefined]);
      expect([await position(from), await position(to)]).toEqual([
        ['69.50', '0.00', '69.50'],
        ['30.50', '0.00', '30.50'],
      ]);
      expect(await book(id, from)).toMatchObject({ cause: CONFLICT });
    });

    test('a refusal is repeated even when the funds have since arrived', async () => {
      const [from, id] = [await account('10'), newId()];
      expect(await reserve(id, from, '10.01')).toMatchObject({ reasonCode: 'AM04' });
      await fund(from, '100');
      expect(await reserve(id, from, '10.01')).toMatchObject({ reasonCode: 'AM04' });
    });

    test('each wrong party has its reason', async () => {
      const [from, dollars] = [await account('10'), await account(undefined, 'USD')];
      const refusals = await Promise.all([
        reserve(newId(), 'nobody', '1'),
        reserve(newId(), from, '1', { initiator: 'client-2' }),
        reserve(newId(), dollars, '1'),
        reserve(newId(), from, '1', { creditAccount: 'nobody' }),
        reserve(newId(), from, '1', { creditAccount: dollars }),
        reserve(newId(), 'internal:blocked-funds:EUR', '1'),
      ]);
      expect(refusals.map(({ reasonCode }) => reasonCode)).toEqual([
        'AC02',
        'AG01',
        'AM03',
        'AC03',
        'AM03',
        'AM04',
      ]);
    });

    test('a booking and its bar race, and both hear of the same winner', async () => {
      const [from, to] = [await account('100'), await account()];
      for (let race = 0; race < 15; race++) {
        const id = newId();
        await reserve(id, from, '1');
        const [refusal, bookedTo] = await Promise.all([book(id, to), bar(id, two)]);
        expect([refusal?.cause, bookedTo]).toEqual(refusal ? [UNDONE, ''] : [undefined, to]);
      }
    });

    test('booked funds cannot be released, and a late or unreserved booking is refused for good', async () => {
      const [from, to, booked, late, unreserved] = [
        await account('10'),
        await account(),
        newId(),
        newId(),
        newId(),
      ];
      await Promise.all([reserve(booked, from, '1'), reserve(late, from, '2')]);
      await book(booked, to);
      expect(
        (await one.positionKeeping.controlReservation({ correlationIds: [booked] })).outcomes[0].refusal,
      ).toBeDefined();
      expect([await book(late, to, new Date(0)), await book(late, to)]).toMatchObject([
        { reasonCode: 'AB03' },
        { reasonCode: 'AB03' },
      ]);
      expect(await book(unreserved, to)).toMatchObject({ reasonCode: 'AM04' });
      expect(await position(from)).toEqual(['9.00', '2.00', '7.00']);
    });

    test('F11: two accounts pay each other from many clients, with no deadlock and no overdraft', async () => {
      const accounts = [await account('20'), await account('20')];
      const refusals = await Promise.all(
        Array.from({ length: 40 }, async (_, client) => {
          const node = client % 4 < 2 ? one : two;
          const seen = [];
          for (let turn = 0; turn < 5; turn++) {
            const id = newId();
            seen.push(
              (await reserve(id, accounts[client % 2], '3', {}, node)) ??
                (await book(id, accounts[1 - (client % 2)], undefined, node)),
            );
          }
          return seen;
        }),
      );
      expect(new Set(refusals.flat().map((refusal) => refusal?.reasonCode))).toEqual(
        new Set([undefined, 'AM04']),
      );
      const booked = await Promise.all(accounts.map(async (id) => Number((await position(id))[0])));
      expect(booked[0] + booked[1]).toBe(40);
      expect(Math.min(...booked)).toBeGreaterThanOrEqual(0);
    });

    test('a balance may pass 2^63 minor units', async () => {
      const id = await account('92233720368547758.07');
      await fund(id, '92233720368547758.07');
      expect((await position(id))[0]).toBe('184467440737095516.14');
    });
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
