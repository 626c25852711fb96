import { useQuery } from '@tanstack/react-query';
import { useProcessApi } from '../api/process-api.js';

export interface Load {
  name: string;
  open: number;
  overdue: number;
  isLowerBound: boolean;
  nextDue: string | null;
  byCause: Record<string, number>;
}

/** It counts far more than an inbox does, so it is not read again at every change. */
const REFRESH_MS = 10_000;

export function useLoad() {
  const api = useProcessApi();
  return useQuery({
    queryKey: ['inbox', 'load'],
    queryFn: () => api.get<{ people: Load[]; groups: Load[] }>('inbox/load'),
    refetchInterval: REFRESH_MS,
  });
}
