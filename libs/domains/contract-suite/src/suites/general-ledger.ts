import { isDeepStrictEqual } from 'node:util';
import { generalLedger, type Service } from '@countersign/contracts';
import type { Amount } from '@countersign/money';
import { expectSame, wordFor } from '../expecting.js';
import { MARK } from '../marks.js';
import type { Check, Suite } from '../run-suite.js';
import { stepChecks, undoAll, type Step } from '../step-checks.js';
import { minorOf, selecting, type Trial } from '../trial.js';

type Ledger = Service<generalLedger.GeneralLedgerServiceDefinition>;

const { DEBIT, CREDIT } = generalLedger.Direction;

function lines(from: string, to: string, debit: Amount, credit = debit): generalLedger.Line[] {
  return [
    { accountId: from, direction: DEBIT, amount: debit },
    { accountId: to, direction: CREDIT, amount: credit },
  ];
}

const post: Step<Ledger, generalLedger.JournalEntry> = {
  name: 'post',
  prepare(trial) {
    const [from, to] = [trial.newAccountId(), trial.newAccountId()];
    return Promise.resolve((correlationId, variant) => ({
      correlationId,
      lines: lines(from, to, trial.amount(variant)),
    }));
  },
  run: async (service, entries) => (await service.captureFinancialBookingLog({ entries })).outcomes,
  undo: async (service, correlationIds) =>
    (await service.controlFinancialBookingLog({ correlationIds })).outcomes,
  async effects(service, selection) {
    const { logs } = await service.retrieveFinancialBookingLog({ selection });
    return logs.map(({ correlationId, posting, reversal }) => [
      correlationId,
      (posting.length - reversal.length) / 2,
    ]);
  },
};

const balanced: Check<Ledger> = {
  id: 'post.balanced',
  promise: 'An entry whose debits and credits differ is refused, and the totals agree',
  async run(trial) {
    const uneven = lines(trial.newAccountId(), trial.newAccountId(), trial.amount(2), trial.amount(1));
    const answers = await post.run(trial.one, [{ correlationId: trial.newId(), lines: uneven }]);
    expectSame('the answer', answers.map(wordFor), ['INVALID']);
    const { totals } = await trial.two.retrieveTrialBalance({});
    const total = totals.find(({ debits }) => debits?.currency === trial.currency);
    expectSame(`whether there are totals in ${trial.currency}`, total !== undefined, true);
    expectSame('the credits', total?.credits, total?.debits);
  },
};

const appendOnly: Check<Ledger> = {
  id: 'post.reversal',
  promise: 'An undo leaves the entry as it was, and adds its mirror image',
  async run(trial) {
    const entry = (await post.prepare(trial))(trial.newId(), 2);
    await post.run(trial.one, [entry]);
    await post.undo(trial.one, [entry.correlationId]);
    const { logs } = await trial.two.retrieveFinancialBookingLog({
      selection: selecting([entry.correlationId]),
    });
    const mirrored = entry.lines.map((line) => ({
      ...line,
      direction: line.direction === DEBIT ? CREDIT : DEBIT,
    }));
    expectSame('the posting', logs[0]?.posting, entry.lines);
    expectSame('the reversal', logs[0]?.reversal, mirrored);
  },
};

const statements: Check<Ledger> = {
  id: 'statements',
  promise:
    "While postings go on, a period's entries lead from its opening to its closing balance, and never change",
  neededFor: 'statements, and balances as of a date',
  async run(trial) {
    const [from, accountId] = [trial.newAccountId(), trial.newAccountId()];
    const periods = [await periodOf(trial, accountId, undefined, undefined)];
    for (let turn = 0; turn < 5; turn++) {
      const postings = trial
        .newIds(5)
        .map((correlationId) =>
          post.run(trial.one, [{ correlationId, lines: lines(from, accountId, trial.amount(2)) }]),
        );
      const [period] = await Promise.all([
        periodOf(trial, accountId, periods.at(-1)?.to, undefined),
        ...postings,
      ]);
      periods.push(period);
    }
    periods.push(await periodOf(trial, accountId, periods.at(-1)?.to, undefined));

    let opening = 0;
    for (const period of periods) {
      expectSame('the opening balance plus the entries', opening + period.moved, period.closing);
      const again = await periodOf(trial, accountId, period.from, period.to);
      expectSame('whether a period reads the same later', isDeepStrictEqual(again, period), true);
      opening = period.closing;
    }
    expectSame('the last balance, in minor units', opening, 50);
  },
};

async function periodOf(
  { two: ledger, currency }: Trial<Ledger>,
  accountId: string,
  from: Date | undefined,
  wanted: Date | undefined,
): Promise<{ from: Date | undefined; to: Date | undefined; closing: number; moved: number }> {
  const { account, asOf: to } = await ledger.retrieveAccountBalance({ accountId, currency, asOf: wanted });
  let [moved, after] = [0, ''];
  // Bounded, in case its pages never end.
  for (let pages = 0; pages === 0 || (after !== '' && pages < 100); pages++) {
    const page = await ledger.retrieveAccountEntries({ accountId, currency, from, to, after, limit: 2 });
    moved += netOf(page.entries);
    after = page.next;
  }
  return { from, to, closing: minorOf(account?.balance), moved };
}

const totals: Check<Ledger> = {
  id: 'totals',
  promise: "Each account's balance equals its entries",
  neededFor: 'statements, and balances as of a date',
  async run({ one, two, ids, accountIds, currency }) {
    const { logs } = await one.retrieveFinancialBookingLog({ selection: selecting(ids) });
    const all = logs.flatMap(({ posting, reversal }) => [...posting, ...reversal]);
    for (const accountId of accountIds) {
      const { account } = await two.retrieveAccountBalance({ accountId, currency });
      const expected = netOf(all.filter((line) => line.accountId === accountId));
      expectSame(`the balance of ${accountId}, in minor units,`, minorOf(account?.balance), expected);
    }
  },
};

function netOf(found: Omit<generalLedger.Line, 'accountId'>[]): number {
  return found.reduce(
    (net, { direction, amount }) => net + (direction === DEBIT ? -1 : 1) * minorOf(amount),
    0,
  );
}

export const generalLedgerSuite: Suite<Ledger> = {
  definition: generalLedger.GeneralLedgerServiceDefinition,
  probe: (service) => post.effects(service, selecting([MARK])),
  checks: [...stepChecks(post), balanced, appendOnly, statements, totals, undoAll(post)],
};
