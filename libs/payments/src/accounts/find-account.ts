import type { positionKeeping } from '@countersign/contracts';
import { gather } from '@countersign/database';
import type { Domains } from '@countersign/domain-catalogue';

export type FindAccount = (id: string) => Promise<positionKeeping.FinancialPositionLog | undefined>;

/** Look-ups that arrive together share one call, also when they ask for the same account. */
export function accountFinder({ positionKeeping }: Domains): FindAccount {
  let sequence = 0;
  return gather(
    () => String(sequence++),
    async (ids: string[]) => {
      const { accounts } = await positionKeeping.retrieveFinancialPositionLog({
        accountIds: [...new Set(ids)],
      });
      const byId = new Map(accounts.map((account) => [account.id, account]));
      return ids.map((id) => byId.get(id));
    },
  );
}
