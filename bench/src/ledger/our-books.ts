import { generalLedger as contract, type domain } from '@countersign/contracts';
import type { Domains } from '@countersign/domain-catalogue';
import { formatMoney, type Amount } from '@countersign/money';
import { ACCOUNT_IDS, OVERDRAFT_MINOR, type Books } from './posting.js';

const { DEBIT, CREDIT } = contract.Direction;

const euros = (minor: number | bigint) => formatMoney({ minor: BigInt(minor), currency: 'EUR' });
const minorOf = (amount: Amount | undefined) => BigInt(amount?.value.replace('.', '') ?? 0);

/** The General Ledger alone. */
export function journal({ generalLedger }: Domains): Books {
  return {
    async post(postings) {
      const entries = postings.map(({ correlationId, from, to, minor }) => {
        const amount = euros(minor);
        const lines = [
          { accountId: from, direction: DEBIT, amount },
          { accountId: to, direction: CREDIT, amount },
        ];
        return { correlationId, lines };
      });
      requireDone(await generalLedger.captureFinancialBookingLog({ entries }));
    },
    async balances() {
      const { accounts } = await generalLedger.retrieveLedgerAccounts({
        after: '',
        limit: ACCOUNT_IDS.length,
      });
      return new Map(accounts.map(({ accountId, balance }) => [accountId, minorOf(balance)]));
    },
  };
}

/** A payment's three money steps, each with its own commit: reserve, post and book. */
export async function positionsAndJournal(domains: Domains): Promise<Books> {
  const { positionKeeping } = domains;
  const ledger = journal(domains);
  const terms = {
    name: 'Benchmark Customer',
    currency: 'EUR',
    debitableBy: [],
    overdraftLimit: euros(OVERDRAFT_MINOR),
  };
  requireDone(
    await positionKeeping.initiateFinancialPositionLog({
      accounts: ACCOUNT_IDS.map((id) => ({ id, ...terms })),
    }),
  );

  return {
    async post(postings) {
      const items = postings.map(({ correlationId, from, to, minor }) => ({
        correlationId,
        debtorAccount: from,
        creditAccount: to,
        amount: euros(minor),
        initiator: '',
        retryTailMs: 0,
        notAfter: undefined,
      }));
      requireDone(await positionKeeping.initiateReservation({ reservations: items }));
      await ledger.post(postings);
      requireDone(await positionKeeping.captureBooking({ bookings: items }));
    },
    async balances() {
      const [posted, { accounts }, { discrepancies }] = await Promise.all([
        ledger.balances(),
        positionKeeping.retrieveFinancialPositionLog({ accountIds: ACCOUNT_IDS }),
        positionKeeping.evaluateFinancialPositionLog({}),
      ]);
      const wrong =
        discrepancies[0]?.accountId ??
        accounts.find(
          ({ id, booked, reserved }) => minorOf(booked) !== (posted.get(id) ?? 0n) || minorOf(reserved),
        )?.id;
      if (wrong !== undefined) throw new Error(`The position of ${wrong} differs from its records.`);
      return posted;
    },
  };
}

function requireDone({ outcomes }: { outcomes: domain.Outcome[] }): void {
  const refused = outcomes.find(({ refusal }) => refusal);
  if (refused) throw new Error(`A posting was refused: ${JSON.stringify(refused.refusal)}`);
}
