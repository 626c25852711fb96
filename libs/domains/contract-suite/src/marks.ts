import { parseInternalAccount } from '@countersign/money';

/** Every CorrelationID and account that the suite makes begins with this. */
export const MARK = 'CONTRACT-TEST-';

/** Such records have no saga. They name no customer's account, and move nothing between the bank's own. */
export function isLeftByContractTest(correlationId: string, accountIds: string[]): boolean {
  const named = accountIds.filter((id) => id !== '');
  const others = new Set(named.filter((id) => !id.startsWith(MARK)));
  return correlationId.startsWith(MARK) && others.size <= 1 && [...others].every(parseInternalAccount);
}
