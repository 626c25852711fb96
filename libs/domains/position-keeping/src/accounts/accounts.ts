import type { positionKeeping, Service } from '@countersign/contracts';
import { gather, type Database } from '@countersign/database';
import * as kit from '@countersign/domain-kit';
import { accountId } from '@countersign/money';
import { parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { changeAccount, findChanges, openAccounts, type Opening } from './changes.js';
import { findAccounts, findDiscrepancies, listAccounts, toPositionLog } from './directory.js';
import type { Change } from './terms.js';

type AccountOperations = Omit<
  Service<positionKeeping.PositionKeepingServiceDefinition>,
  `${string}${'Reservation' | 'Booking'}`
>;

const limit = kit.pageLimit(200);

const opener = z.object({ actor: kit.subject.optional() });
const changer = z.object({ accountId, actor: kit.subject });
const byIds = z.object({ accountIds: z.array(kit.anyAccountId).max(10_000) });
const accountsPage = z.object({
  debitableBy: kit.subject.optional(),
  status: kit.accountStatus.optional(),
  after: kit.cursor(kit.anyAccountId),
  limit,
});
const changesPage = z.object({ accountId: kit.anyAccountId, after: kit.cursor(z.int32()), limit });

export function accountOperations(db: Database, clock: () => Date): AccountOperations {
  const open = gather(
    (opening: Opening) => opening.id,
    (openings) => db.contendedTransaction((tx) => openAccounts(tx, openings, clock())),
  );

  async function apply(request: unknown, change: Change) {
    const who = parseOrRefuse(changer, request);
    return { account: toPositionLog(await db.transaction((tx) => changeAccount(tx, who, change, clock))) };
  }

  return {
    async initiateFinancialPositionLog(request) {
      const { actor } = parseOrRefuse(opener, request);
      const opening = (account: z.output<typeof kit.newAccount>) => open({ ...account, actor });
      return { outcomes: await kit.answerEach(request.accounts, kit.newAccount, kit.done, opening) };
    },
    async updateFinancialPositionLog(request) {
      const sent = { debitableBy: request.debitableBy?.subjects, overdraftLimit: request.overdraftLimit };
      return apply(request, { action: 'update', ...parseOrRefuse(kit.accountChange, sent) });
    },
    async controlFinancialPositionLog(request) {
      const { action, reason, allowCredits } = request;
      return apply(request, parseOrRefuse(kit.accountControl, { action, reason, allowCredits }));
    },
    retrieveFinancialPositionLog: async (request) => ({
      accounts: await findAccounts(db, parseOrRefuse(byIds, request).accountIds),
    }),
    retrieveAccounts: async (request) => listAccounts(db, parseOrRefuse(accountsPage, request)),
    retrieveAccountChanges: async (request) => findChanges(db, parseOrRefuse(changesPage, request)),
    evaluateFinancialPositionLog: async () => ({ discrepancies: await findDiscrepancies(db) }),
  };
}
