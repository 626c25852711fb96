import { path, type Timeline } from '@countersign/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { LIVE } from '../api/live.js';
import { isRefusal, usePaymentsApi, useProcessApi } from '../api/process-api.js';
import type { Case, List } from '../api/shapes.js';

const SAGA_REFRESH_MS = 4_000;
const EARLIER_SHOWN = 10;

export function useCase(id: string) {
  const api = useProcessApi();
  return useQuery({ ...LIVE, queryKey: ['case', id], queryFn: () => api.get<Case>(path`cases/${id}`) });
}

/** The other reviews of the same payment. A new one can begin once this one has closed. */
export function useOtherCases({ businessKey, processInstanceId }: Case): Case[] {
  const api = useProcessApi();
  const { data } = useQuery({
    ...LIVE,
    queryKey: ['cases', businessKey],
    queryFn: () => api.get<List<Case>>('cases', { businessKey, size: 100 }),
  });
  return data?.data.filter((other) => other.processInstanceId !== processInstanceId) ?? [];
}

/** The latest decided reviews of other payments that share a party with this one. */
export function useEarlierCases({ processInstanceId: decidedOnPartyOf }: Case) {
  const api = useProcessApi();
  return useQuery({
    queryKey: ['earlier-cases', decidedOnPartyOf],
    queryFn: () => api.get<List<Case>>('cases', { decidedOnPartyOf, order: 'desc', size: EARLIER_SHOWN }),
  });
}

/** The saga's side of the case, followed until it ends. A case can be decided without it. */
export function useSagaTimeline({ businessKey, state, saga }: Case) {
  const api = usePaymentsApi();
  return useQuery({
    queryKey: ['saga-timeline', businessKey, state, saga?.status],
    queryFn: () => api.get<Timeline>(path`timelines/${businessKey}`),
    refetchInterval: ({ state: { error } }) =>
      (!saga || error !== null) && !isRefusal(error) && SAGA_REFRESH_MS,
    placeholderData: keepPreviousData,
  });
}
