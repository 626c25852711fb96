import { Link, Outlet, ScrollRestoration, useLocation, useMatches, useNavigation } from 'react-router';
import { useLiveChanges } from '../api/live.js';
import type { Section } from '../area.js';
import { useSignedIn } from '../session/signed-in.js';
import { usePeople } from '../team/people.js';
import { sectionsFor } from './areas.js';
import logo from './logo.svg';
import { PersonMenu } from './person-menu.js';
import classes from './shell.module.css';
import { ShortcutsHelp } from './shortcuts-help.js';
import { useShortcuts } from './shortcuts.js';

export function Shell() {
  const { pathname } = useLocation();
  const sections = sectionsFor(useSignedIn().person);
  const wide = useMatches().some(({ handle }) => (handle as { wide?: boolean } | undefined)?.wide);
  const leaving = useNavigation().state !== 'idle';
  useShortcuts();
  useLiveChanges();
  usePeople();
  return (
    <div className={classes.frame} data-wide={wide || undefined}>
      <header className={classes.side}>
        <span className={classes.brand}>
          <img src={logo} alt="" width={28} height={28} />
          <span>Countersign</span>
        </span>
        <nav className={classes.navigation} aria-label="Sections">
          {sections.map((section) => (
            <Link
              key={section.to}
              to={section.to}
              aria-current={isIn(section, pathname) ? 'page' : undefined}
            >
              <section.icon size={19} stroke={1.75} aria-hidden />
              {section.label}
            </Link>
          ))}
        </nav>
        <ShortcutsHelp />
        <PersonMenu />
      </header>
      {/* Keyed, so that nothing of one case lingers on the page of the next. */}
      <main className={classes.main} key={pathname} aria-busy={leaving}>
        <Outlet />
      </main>
      <ScrollRestoration />
    </div>
  );
}

function isIn({ to, also = [] }: Section, pathname: string): boolean {
  return [to, ...also].some((path) => pathname === path || pathname.startsWith(`${path}/`));
}
