import { path, type Payment } from '@countersign/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { isRefusal, useProcessApi } from '../api/process-api.js';
import type { Case, List } from '../api/shapes.js';

const REFRESH_MS = 2_000;

/** Follows a case until its saga has ended, after which nothing changes. */
export function useCase(id: string) {
  const api = useProcessApi();
  return useQuery({
    queryKey: ['case', id],
    queryFn: () => api.get<Case>(path`cases/${id}`),
    refetchInterval: ({ state }) =>
      !(state.data?.saga && state.data.state !== 'open') && !isRefusal(state.error) && REFRESH_MS,
  });
}

/** The other reviews of the same payment. A new one can begin once this one has closed. */
export function useOtherCases({ businessKey, processInstanceId, state, saga }: Case): Case[] {
  const api = useProcessApi();
  const { data } = useQuery({
    queryKey: ['cases', businessKey, saga?.status],
    queryFn: () => api.get<List<Case>>('cases', { businessKey, size: 100 }),
    refetchInterval: state !== 'open' && !saga && REFRESH_MS,
    placeholderData: keepPreviousData,
  });
  return data?.data.filter((other) => other.processInstanceId !== processInstanceId) ?? [];
}

/** The payment as it is now. A case can be decided without it, so a failure only leaves it out. */
export function usePayment({ businessKey, saga }: Case, isPayment: boolean): Payment | undefined {
  const call = useClient();
  return useQuery({
    queryKey: ['payment', businessKey, saga?.status],
    queryFn: () => call((client) => client.getPayment(businessKey)),
    enabled: isPayment,
    refetchInterval: ({ state }) => !saga && !isRefusal(state.error) && 2 * REFRESH_MS,
    placeholderData: keepPreviousData,
  }).data;
}
