import type { CountersignClient, ParkedMessage, ServiceName } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { useProcessApi } from '../api/process-api.js';
import { every } from '../api/query-client.js';
import type { List } from '../api/shapes.js';

const REFRESH_MS = 5_000;
export const SHOWN = 25;

export interface DeadLetter {
  id: string;
  processInstanceId: string | null;
  processDefinitionId: string;
  elementId: string;
  exceptionMessage: string | null;
  createTime: string;
}

export type Parked = ParkedMessage & { service: ServiceName };

/** Each list has a query of its own, so that a service that is down hides only its own. */
function useWatched<Answer>(key: string[], load: (client: CountersignClient) => Promise<Answer>) {
  const call = useClient();
  return useQuery({
    queryKey: ['operations', ...key],
    queryFn: () => call(load),
    refetchInterval: every(REFRESH_MS),
  });
}

export const useProcessing = () => useWatched(['processing'], (client) => client.processing.state());

export const useStuck = () => useWatched(['stuck'], (client) => client.operations.stuck());

export const useLastReconciliation = () =>
  useWatched(['reconciliation'], (client) => client.operations.lastReconciliation());

/** One more than is shown, to tell whether there are more. */
export const useParked = (service: ServiceName) =>
  useWatched(['parked', service], async (client): Promise<Parked[]> => {
    const { items } = await client.listParked(service, { limit: SHOWN + 1 });
    return items.map((message) => ({ ...message, service }));
  });

export function useDeadLetters() {
  const api = useProcessApi();
  return useWatched(['dead-letters'], () =>
    api.get<List<DeadLetter>>('management/deadletter-jobs', { size: SHOWN }),
  );
}
