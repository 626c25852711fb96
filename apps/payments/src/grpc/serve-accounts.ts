import { payments } from '@countersign/contracts';
import type { RpcServer } from '@countersign/rpc';
import { ACCESS } from '../access.js';
import type { Api } from '../api.js';

export function serveAccounts(server: RpcServer, { accounts, ledger }: Api): void {
  server.serve(
    payments.AccountServiceDefinition,
    {
      openAccount: async (request, caller) => ({ account: await accounts.open(caller, request) }),
      updateAccount: async ({ id, ...change }, caller) => ({
        account: await accounts.change(caller, id, change),
      }),
      setOverdraftLimit: async ({ id, ...change }, caller) => ({
        account: await accounts.change(caller, id, change),
      }),
      controlAccount: async ({ id, ...control }, caller) => ({
        account: await accounts.control(caller, id, control),
      }),
      deposit: ({ accountId, ...deposit }, caller) => accounts.deposit(caller, accountId, deposit),
      retrieveAccount: async ({ id }, caller) => ({ account: await accounts.read(caller, id) }),
      listAccounts: (query, caller) => accounts.list(caller, query),
      listAccountChanges: ({ id, ...query }, caller) => accounts.changes(caller, id, query),
      retrieveBalance: ({ id, ...query }, caller) => ledger.balance(caller, id, query),
      listEntries: ({ id, ...query }, caller) => ledger.entries(caller, id, query),
      retrieveTrialBalance: (query) => ledger.trialBalance(query),
    },
    {
      openAccount: ACCESS.operate,
      updateAccount: ACCESS.operate,
      setOverdraftLimit: ACCESS.operate,
      controlAccount: ACCESS.operate,
      deposit: ACCESS.operate,
      retrieveAccount: ACCESS.read,
      listAccounts: ACCESS.read,
      listAccountChanges: ACCESS.staff,
      retrieveBalance: ACCESS.read,
      listEntries: ACCESS.read,
      retrieveTrialBalance: ACCESS.inspect,
    },
  );
}
