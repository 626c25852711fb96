import type { generalLedger, Service } from '@countersign/contracts';
import type { Database } from '@countersign/database';
import { anyAccountId, cursor, pageLimit, pageOf } from '@countersign/domain-kit';
import { currencyCode } from '@countersign/money';
import { correlationId, parseOrRefuse } from '@countersign/runtime';
import { z } from 'zod';
import { balancesOf, currencyTotals, ledgerAccounts } from './balances.js';
import { entriesOf, type Place } from './entries.js';
import type { Seal } from './seal.js';

type Reports = Pick<
  Service<generalLedger.GeneralLedgerServiceDefinition>,
  'retrieveTrialBalance' | 'retrieveLedgerAccounts' | 'retrieveAccountBalance' | 'retrieveAccountEntries'
>;

const time = z.date().optional();
const account = { accountId: anyAccountId, currency: currencyCode };

const totalsRequest = z.object({ asOf: time });
const balanceRequest = z.object({ ...account, asOf: time });
const accountsRequest = z.object({
  asOf: time,
  after: cursor(z.tuple([anyAccountId, currencyCode])),
  limit: pageLimit(1_000),
});
const entriesRequest = z.object({
  ...account,
  from: time,
  to: time,
  after: cursor(
    z.tuple([z.iso.datetime().pipe(z.coerce.date()), correlationId, z.boolean(), z.int().min(1).max(1_000)]),
  ),
  limit: pageLimit(5_000),
});

export function reports(db: Database, seal: Seal): Reports {
  return {
    async retrieveTrialBalance(request) {
      const asOf = await seal(parseOrRefuse(totalsRequest, request).asOf);
      return { totals: await currencyTotals(db, asOf), asOf };
    },

    async retrieveLedgerAccounts(request) {
      const {
        after: [accountId, currency] = ['', ''],
        limit,
        ...sent
      } = parseOrRefuse(accountsRequest, request);
      const asOf = await seal(sent.asOf);
      const found = await ledgerAccounts(db, { accountId, currency }, asOf, limit + 1);
      const { items, next } = pageOf(found, limit, (last) => [last.accountId, last.currency]);
      return { accounts: await balancesOf(db, items, asOf), asOf, next };
    },

    async retrieveAccountBalance(request) {
      const sent = parseOrRefuse(balanceRequest, request);
      const asOf = await seal(sent.asOf);
      return { account: (await balancesOf(db, [sent], asOf))[0], asOf };
    },

    async retrieveAccountEntries(request) {
      const { from = new Date(0), limit, ...sent } = parseOrRefuse(entriesRequest, request);
      const to = await seal(sent.to);
      const after: Place = sent.after && sent.after[0] >= from ? sent.after : [from, '', false, 0];
      const found = await entriesOf(db, sent, { after, to, limit: limit + 1 });
      const { items, next } = pageOf(found, limit, (last) => [
        last.postedAt,
        last.correlationId,
        last.isReversal,
        last.lineNumber,
      ]);
      return { entries: items, to, next };
    },
  };
}
