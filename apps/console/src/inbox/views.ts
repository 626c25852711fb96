import { useQuery } from '@tanstack/react-query';
import { useProcessApi } from '../api/process-api.js';
import type { List, Task } from '../api/shapes.js';
import { useSignedIn } from '../session/signed-in.js';

export const PAGE_SIZE = 25;
const REFRESH_MS = 5_000;

export interface View {
  id: string;
  label: string;
  /** A count is a request on every refresh, so only views that call for attention have one. */
  counted?: 'gray' | 'red';
  empty: string;
  filter: (me: string) => Record<string, string>;
}

export const VIEWS: [View, ...View[]] = [
  {
    id: 'to-do',
    label: 'To do',
    empty: 'Nothing is waiting for you or your groups.',
    filter: (me) => ({ candidateOrAssigned: me }),
  },
  {
    id: 'mine',
    label: 'Mine',
    counted: 'gray',
    empty: 'Tasks that you take, or that are assigned to you, come here.',
    filter: (me) => ({ assignee: me }),
  },
  {
    id: 'groups',
    label: 'My groups’',
    empty: 'Your groups have nothing that is still to be taken.',
    filter: (me) => ({ candidateUser: me }),
  },
  {
    id: 'overdue',
    label: 'Overdue',
    counted: 'red',
    empty: 'Nothing of yours or your groups’ is past its deadline.',
    filter: (me) => ({ candidateOrAssigned: me, dueBefore: new Date().toISOString() }),
  },
  {
    id: 'all',
    label: 'All open',
    empty: 'There is no open task that you may see.',
    filter: () => ({}),
  },
];

/** The most urgent first. */
export function useInboxPage(view: View, page: number) {
  const start = (page - 1) * PAGE_SIZE;
  return useTasks(view, { start, size: PAGE_SIZE, sort: 'dueDate', includeProcessVariables: true });
}

export function useCount(view: View) {
  return useTasks(view, { size: 1 }).data;
}

export function formatTotal({ total, totalIsLowerBound }: List<unknown>): string {
  return total.toLocaleString('en') + (totalIsLowerBound ? '+' : '');
}

function useTasks(view: View, paging: Record<string, string | number | boolean>) {
  const api = useProcessApi();
  const { person } = useSignedIn();
  return useQuery({
    queryKey: ['inbox', view.id, paging],
    queryFn: () => api.get<List<Task>>('runtime/tasks', { ...view.filter(person.subject), ...paging }),
    refetchInterval: REFRESH_MS,
  });
}
