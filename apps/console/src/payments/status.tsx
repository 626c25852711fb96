import { Badge } from '@mantine/core';
import { labelOf } from '../format/words.js';
import type { Tone } from '../ui/notice.js';

const TONES: Record<string, Tone> = {
  processing: 'blue',
  scheduled: 'blue',
  in_review: 'yellow',
  settled: 'green',
  completed: 'green',
  rejected: 'red',
  refused: 'red',
  blocked: 'red',
};

export const STATUSES = ['processing', 'in_review', 'settled', 'rejected', 'cancelled', 'blocked'] as const;

export function toneOf(status: string): Tone {
  return TONES[status] ?? 'gray';
}

/** Of a saga, a file or one of its lines. */
export function Status({ status }: { status: string }) {
  return <Badge color={toneOf(status)}>{labelOf(status)}</Badge>;
}

/** For a select that filters by status. */
export function statusOptions(statuses: readonly string[]): { value: string; label: string }[] {
  return [{ value: '', label: 'Any status' }, ...statuses.map((value) => ({ value, label: labelOf(value) }))];
}
