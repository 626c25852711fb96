import { Badge } from '@mantine/core';
import { labelOf } from '../format/words.js';
import type { Tone } from '../ui/notice.js';

const TONES = new Map<string, Tone>([
  ['sanctions-hit', 'red'],
  ['risk-referral', 'yellow'],
  ['stuck-step', 'blue'],
  ['return', 'blue'],
  ['release', 'blue'],
]);

export function Cause({ cause }: { cause: string }) {
  return <Badge color={TONES.get(cause) ?? 'gray'}>{labelOf(cause)}</Badge>;
}
