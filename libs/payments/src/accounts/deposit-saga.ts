import { Roles, hasRole } from '@countersign/auth';
import { accountId, internalAccount } from '@countersign/money';
import { Refusal, parseOrRefuse } from '@countersign/runtime';
import type { SagaDefinition } from '@countersign/saga-host';
import { z } from 'zod';
import type { Movement } from '../orders/payment-order.js';
import { amount } from '../orders/payment-request.js';
import type { FindAccount } from './find-account.js';

export const DEPOSIT = 'deposit';

const depositRequest = z.strictObject({ accountId, amount });

/** A saga too, since a deposit writes to the ledger and to a position, which share no transaction. */
export function depositSaga(
  findAccount: FindAccount,
): SagaDefinition<z.output<typeof depositRequest>, Movement> {
  return {
    name: DEPOSIT,
    mayStart: (caller) => hasRole(caller, Roles.operators),
    mayRead: () => false,
    parse: (sent) => parseOrRefuse(depositRequest, sent),
    async accept({ accountId: id, amount }, starter) {
      if ('accounts' in starter && !starter.accounts.includes(id)) {
        throw Refusal.ofField('forbidden', 'accountId', 'is not among the accounts granted to this model');
      }
      const account = await findAccount(id);
      if (!account) throw new Refusal('not-found', 'There is no account with that id.');
      if (account.currency !== amount.currency) {
        throw Refusal.ofField(
          'invalid',
          'amount.currency',
          `must be the account's currency, ${account.currency}`,
        );
      }
      return {
        input: {
          debtorAccount: internalAccount('deposits', amount.currency),
          creditAccount: id,
          amount,
          payer: '',
        },
      };
    },
    show: ({ creditAccount, amount }) => ({ accountId: creditAccount, amount }),
    review(_run, name) {
      throw new Error(`Expected a deposit to need no review, but it asked for ${name}.`);
    },
    describe: ({ amount }) => ({
      summary: `A deposit of ${amount.value} ${amount.currency}`,
      currency: amount.currency,
    }),
  };
}
