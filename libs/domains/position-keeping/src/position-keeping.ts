import type { Service, positionKeeping as contract } from '@countersign/contracts';
import { gather, type Database } from '@countersign/database';
import { answerEach, anyAccountId, done } from '@countersign/domain-kit';
import { accountId, currencyCode, positiveMoney } from '@countersign/money';
import { correlationId, parseOrRefuse, plainText } from '@countersign/runtime';
import { z } from 'zod';
import { AccountEntity } from './accounts/account.entity.js';
import { Accounts } from './accounts/accounts.js';
import { PositionKeeping1798761600001 } from './migration.js';
import type { Command } from './reservations/rules.js';
import { applyCommands, findReservations } from './reservations/store.js';

export const positionKeepingSchema = {
  schema: 'position_keeping',
  migrations: [PositionKeeping1798761600001],
  entities: [AccountEntity],
};

const subject = plainText(255);
const debitableBy = z.array(subject).max(1_000);
const newAccount = z.object({ id: accountId, name: plainText(140), currency: currencyCode, debitableBy });
const accountUpdate = z.object({ accountId, debitableBy });
const accountIds = z.object({ accountIds: z.array(anyAccountId).max(10_000) });
const newReservation = z.object({
  correlationId,
  debtorAccount: anyAccountId,
  amount: positiveMoney,
  initiator: subject.or(z.literal('')),
  creditAccount: anyAccountId.or(z.literal('')),
});
const newBooking = z.object({ correlationId, creditAccount: anyAccountId, notAfter: z.date().optional() });

export function positionKeeping(
  db: Database,
  clock = () => new Date(),
): Service<contract.PositionKeepingServiceDefinition> {
  const accounts = new Accounts(db);
  const open = gather(
    (account: contract.NewAccount) => account.id,
    (batch) => accounts.open(batch),
  );
  // All four commands share one queue: on a busy account they then share its lock, instead of waiting for it.
  const apply = gather(
    (command: Command) => command.correlationId,
    (commands) => db.contendedTransaction((tx) => applyCommands(tx, commands, clock)),
  );

  return {
    initiateFinancialPositionLog: async (request) => ({
      outcomes: await answerEach(request.accounts, newAccount, done, open),
    }),
    async updateFinancialPositionLog(request) {
      const update = parseOrRefuse(accountUpdate, request);
      await accounts.setDebitableBy(update.accountId, update.debitableBy);
      return { account: (await accounts.find([update.accountId]))[0] };
    },
    retrieveFinancialPositionLog: async (request) => ({
      accounts: (await accounts.find(parseOrRefuse(accountIds, request).accountIds)).filter(
        (found) => !!found,
      ),
    }),
    evaluateFinancialPositionLog: async () => ({ discrepancies: await accounts.discrepancies() }),

    initiateReservation: async ({ reservations }) => ({
      outcomes: await answerEach(reservations, newReservation, done, (item) =>
        apply({ kind: 'reserve', ...item }),
      ),
    }),
    controlReservation: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, done, (id) =>
        apply({ kind: 'release', correlationId: id }),
      ),
    }),
    captureBooking: async ({ bookings }) => ({
      outcomes: await answerEach(bookings, newBooking, done, (item) => apply({ kind: 'book', ...item })),
    }),
    controlBooking: async ({ correlationIds }) => ({
      outcomes: await answerEach(correlationIds, correlationId, { ...done, bookedTo: '' }, (id) =>
        apply({ kind: 'bar', correlationId: id }),
      ),
    }),
    retrieveReservation: async ({ selection }) => ({ reservations: await findReservations(db, selection) }),
  };
}
