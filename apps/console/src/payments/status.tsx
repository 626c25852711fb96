import { Badge } from '@mantine/core';
import { labelOf } from '../format/words.js';
import { toneOf } from './tones.js';

export const STATUSES = ['processing', 'in_review', 'settled', 'rejected', 'cancelled', 'blocked'] as const;

/** Of a saga, a file or one of its lines. */
export function Status({ status }: { status: string }) {
  return <Badge color={toneOf(status)}>{labelOf(status)}</Badge>;
}

/** For a select that filters by status. */
export function statusOptions(statuses: readonly string[]): { value: string; label: string }[] {
  return [{ value: '', label: 'Any status' }, ...statuses.map((value) => ({ value, label: labelOf(value) }))];
}
