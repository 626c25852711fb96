import { path } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import { LIVE } from '../api/live.js';
import { useProcessApi } from '../api/process-api.js';
import type { Variable } from '../api/shapes.js';

/** What people have done on an instance. Each list has the oldest first. */
export interface InstanceActivity {
  events: InstanceEvent[];
  notes: Note[];
  questions: Question[];
  askable: Askable | null;
  drafts: { taskId: string; variables: Variable[] }[];
}

export interface InstanceEvent {
  type: string;
  at: string;
  actor: string | null;
  taskId: string | null;
  taskName: string | null;
  assignee: string | null;
  reason: string | null;
}

export interface Note {
  id: string;
  taskId: string;
  kind: 'comment' | 'attachment';
  author: string;
  at: string;
  message?: string;
  name?: string;
  description?: string | null;
  externalUrl?: string;
  bytes: number | null;
}

export interface Question {
  id: string;
  /** Null if it was put to the sender. */
  group: string | null;
  lines: string[];
  askedBy: string;
  askedAt: string;
  state: 'open' | 'answered' | 'withdrawn';
  closedBy: string | null;
  closedAt: string | null;
  answer: string | null;
  fileName: string | null;
}

export interface Askable {
  sender: boolean;
  topics: Record<string, string>;
  groups: string[];
}

export function useActivity(instanceId: string) {
  const api = useProcessApi();
  return useQuery({
    ...LIVE,
    queryKey: ['activity', instanceId],
    queryFn: () => api.get<InstanceActivity>(path`activity/${instanceId}`),
  });
}
