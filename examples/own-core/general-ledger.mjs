// The General Ledger over the core's post and reverse.
import { ownCore } from 'countersign';

const { answerEach, conflict, correlationId, digestOf, done, formatMoney, undone, unsigned } = ownCore;

export function generalLedger(core, records) {
  async function post(record, lines) {
    const { state } = record;
    const digest = digestOf(lines);
    if (!state.digest && !state.reversed) mustSucceed(await record.call('post', { lines }, { digest }));
    if (state.digest && state.digest !== digest) return conflict;
    return state.reversed ? undone : done;
  }

  async function reverse(record) {
    const { post: entry, reversed } = record.state;
    if (reversed) return done;
    if (entry) {
      mustSucceed(await record.call('reverse', { entry }, { reversed: true }));
    } else {
      // The tombstone.
      await record.save({ reversed: true });
    }
    return done;
  }

  /** From the core, so that a reconciliation sees what is really in its books. */
  async function linesOf(entry) {
    return (entry ? await core('entry', { entry }) : []).map(({ accountId, currency, amountMinor }) => ({
      accountId,
      ...unsigned(BigInt(amountMinor), currency),
    }));
  }

  return {
    captureFinancialBookingLog: async ({ entries }) => ({
      outcomes: await answerEach(entries, ownCore.journalEntry, done, (entry) =>
        records.with('entry', entry.correlationId, (record) => post(record, entry.lines)),
      ),
    }),
    controlFinancialBookingLog: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, done, (id) =>
        records.with('entry', id, reverse),
      ),
    }),
    async retrieveFinancialBookingLog({ selection }) {
      const logs = [];
      for (const [correlationId, state] of await records.select('entry', selection)) {
        const [posting, reversal] = await Promise.all([state.post, state.reverse].map(linesOf));
        logs.push({ correlationId, posting, reversal });
      }
      return { logs };
    },
    async retrieveTrialBalance({ asOf }) {
      if (asOf) throw new ownCore.Refusal('unsupported', 'The core has totals only as of now.');
      const totals = Object.entries(await core('totals')).map(([currency, { debits, credits }]) => ({
        debits: formatMoney({ minor: BigInt(debits), currency }),
        credits: formatMoney({ minor: BigInt(credits), currency }),
      }));
      return { totals, asOf: new Date() };
    },
  };
}

function mustSucceed(error) {
  if (error) throw new Error(`The core answered ${error}.`);
}
