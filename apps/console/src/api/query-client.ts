import { QueryClient } from '@tanstack/react-query';
import { isRefusal } from './process-api.js';

export function createQueryClient(): QueryClient {
  return new QueryClient({
    defaultOptions: {
      queries: { networkMode: 'always', retry: (failures, error) => failures < 1 && !isRefusal(error) },
      // A decision made while offline must fail now, not be sent whenever the network returns.
      mutations: { networkMode: 'always' },
    },
  });
}

/** For `refetchInterval`. A query that was refused is not asked again. */
export function every(ms: number) {
  return ({ state }: { state: { error: Error | null } }) => !isRefusal(state.error) && ms;
}
