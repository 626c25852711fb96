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

export function toneOf(status: string): Tone {
  return TONES[status] ?? 'gray';
}
