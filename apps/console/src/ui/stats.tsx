import { Paper, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import type { Tone } from './notice.js';
import classes from './ui.module.css';

/** Sets its children side by side, as many as fit at `min` pixels each. */
export function Tiles({ min = 150, children }: { min?: number; children: ReactNode }) {
  const gridTemplateColumns = `repeat(auto-fit, minmax(min(${min}px, 100%), 1fr))`;
  return (
    <div className={classes.tiles} style={{ gridTemplateColumns }}>
      {children}
    </div>
  );
}

interface Props {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: Tone;
}

/** One headline figure. */
export function Stat({ label, value, note, tone }: Props) {
  return (
    <Paper withBorder px={20} py={14} role="group" aria-label={label}>
      <Text size="xs" c="dimmed" fw={550}>
        {label}
      </Text>
      <Text className={classes.figure} c={tone && `var(--mantine-color-${tone}-light-color)`}>
        {value}
      </Text>
      {note && (
        <Text size="xs" c="dimmed">
          {note}
        </Text>
      )}
    </Paper>
  );
}
