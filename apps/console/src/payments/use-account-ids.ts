import { useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';

/** The first accounts that this person may see. They are only suggestions, so a failure leaves them out. */
export function useAccountIds(): string[] {
  const call = useClient();
  const { data } = useQuery({
    queryKey: ['account-ids'],
    queryFn: () => call((client) => client.accounts.list({ limit: 100 })),
  });
  return data?.items.map(({ id }) => id) ?? [];
}
