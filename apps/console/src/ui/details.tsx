import type { ReactNode } from 'react';
import classes from './ui.module.css';

export function Details({ children }: { children: ReactNode }) {
  return <dl className={classes.details}>{children}</dl>;
}

/** Left out when it has no value. */
export function Detail({ label, wide, children }: { label: string; wide?: boolean; children: ReactNode }) {
  if (children === undefined || children === null || children === '') return null;
  return (
    <div className={wide ? classes.wide : undefined}>
      <dt>{label}</dt>
      <dd>{children}</dd>
    </div>
  );
}
