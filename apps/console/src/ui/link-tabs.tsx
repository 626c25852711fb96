import type { ReactNode } from 'react';
import { NavLink } from 'react-router';
import classes from './ui.module.css';

/** The pages of one section, under its heading. */
export function LinkTabs({ label, tabs }: { label: string; tabs: { to: string; label: ReactNode }[] }) {
  return (
    <nav className={classes.linkTabs} aria-label={label}>
      {tabs.map((tab) => (
        <NavLink key={tab.to} to={tab.to} end>
          {tab.label}
        </NavLink>
      ))}
    </nav>
  );
}
