import { Text, ThemeIcon } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import type { Tone } from './notice.js';
import classes from './timeline.module.css';

export function Timeline({ children }: { children: ReactNode }) {
  return <ol className={classes.timeline}>{children}</ol>;
}

interface Props {
  icon: Icon;
  tone?: Tone;
  title: ReactNode;
  /** When it happened, or how long it took. */
  aside?: ReactNode;
  children?: ReactNode;
}

export function TimelineEntry({ icon: EntryIcon, tone = 'gray', title, aside, children }: Props) {
  return (
    <li>
      <ThemeIcon variant="light" color={tone} size={26} radius="xl">
        <EntryIcon size={15} aria-hidden />
      </ThemeIcon>
      <div className={classes.title}>{title}</div>
      <Text size="xs" c="dimmed" className={classes.aside}>
        {aside}
      </Text>
      {children && <div className={classes.body}>{children}</div>}
    </li>
  );
}
