import type { ReactNode } from 'react';
import classes from './ui.module.css';

/** With `roomy`, a column is wide enough for any IBAN. */
export function Details({ roomy, children }: { roomy?: boolean; children: ReactNode }) {
  return (
    <dl className={classes.details} data-roomy={roomy}>
      {children}
    </dl>
  );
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
