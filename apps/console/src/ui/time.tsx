import { Badge } from '@mantine/core';
import { useInterval } from '@mantine/hooks';
import { useState } from 'react';
import { formatMoment, formatSpan } from '../format/time.js';

const SOON_MS = 60 * 60_000;

export function Moment({ at }: { at: string }) {
  return <time dateTime={at}>{formatMoment(at)}</time>;
}

export function TimeLeft({ due }: { due: string | null }) {
  const [now, setNow] = useState(Date.now);
  useInterval(() => setNow(Date.now()), 15_000, { autoInvoke: true });
  if (!due) return <span>No deadline</span>;
  const leftMs = Date.parse(due) - now;
  const time = (
    <time dateTime={due} title={`Due ${formatMoment(due)}`}>
      {formatSpan(leftMs)} {leftMs < 0 ? 'overdue' : 'left'}
    </time>
  );
  return leftMs < SOON_MS ? <Badge color={leftMs < 0 ? 'red' : 'yellow'}>{time}</Badge> : time;
}
