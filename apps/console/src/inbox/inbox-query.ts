import { path } from '@countersign/client';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { LIVE } from '../api/live.js';
import { useProcessApi } from '../api/process-api.js';
import type { List, TaskHead, Total } from '../api/shapes.js';

export const PAGE_SIZE = 25;

export interface InboxRow extends TaskHead {
  businessKey: string | null;
  suspended: boolean;
  cause: string;
  counterparty: string | null;
  amount: string | null;
  currency: string | null;
  question: 'open' | 'answered' | null;
}

export interface Inbox extends List<InboxRow> {
  causes: string[];
  counts: Partial<Record<string, Total>>;
}

export const VIEWS = [
  { id: 'to-do', label: 'To do', empty: 'Nothing is waiting for you or your groups.' },
  { id: 'mine', label: 'Mine', empty: 'Tasks that you take, or that are assigned to you, come here.' },
  { id: 'groups', label: 'My groups’', empty: 'Your groups have nothing that is still to be taken.' },
  { id: 'overdue', label: 'Overdue', empty: 'Nothing of yours or your groups’ is past its deadline.' },
  { id: 'all', label: 'All open', empty: 'There is no open task that you may see.' },
] as const;

export const SORTS = [
  { value: 'deadline', label: 'Earliest deadline' },
  { value: 'amount', label: 'Largest amount' },
  { value: 'priority', label: 'Highest priority' },
  { value: 'oldest', label: 'Oldest first' },
  { value: 'newest', label: 'Newest first' },
] as const;

export const NO_FILTERS = { search: '', cause: '', assignee: '', group: '' };
export const DEFAULTS = { ...NO_FILTERS, view: 'to-do', sort: 'deadline', page: '1' };
export type Choices = typeof DEFAULTS;

export function useInbox({ page, ...choices }: Choices) {
  const api = useProcessApi();
  const chosen = Object.fromEntries(Object.entries(choices).filter(([, value]) => value !== ''));
  const query = { ...chosen, start: (Number(page) - 1) * PAGE_SIZE, size: PAGE_SIZE };
  return useQuery({
    ...LIVE,
    queryKey: ['inbox', query],
    queryFn: () => api.get<Inbox>('inbox', query),
    placeholderData: keepPreviousData,
  });
}

export function pathOf(task: TaskHead): string {
  return task.review ? path`/cases/${task.processInstanceId}` : path`/tasks/${task.id}`;
}
