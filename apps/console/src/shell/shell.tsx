import {
  ActionIcon,
  Avatar,
  Button,
  Menu,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { IconChevronDown, IconInbox, IconLogout, IconMoon, IconSun } from '@tabler/icons-react';
import { NavLink, Outlet, ScrollRestoration, useLocation } from 'react-router';
import { useSignedIn } from '../session/signed-in.js';
import logo from './logo.svg';
import classes from './shell.module.css';

const SECTIONS = [{ to: '/', label: 'Inbox', icon: IconInbox }];

export function Shell() {
  const { pathname } = useLocation();
  return (
    <>
      <header className={classes.header}>
        <div className={classes.bar}>
          <span className={classes.brand}>
            <img src={logo} alt="" width={26} height={26} />
            Countersign
          </span>
          <nav className={classes.navigation} aria-label="Sections">
            {SECTIONS.map((section) => (
              <NavLink key={section.to} to={section.to}>
                <section.icon size={17} aria-hidden />
                {section.label}
              </NavLink>
            ))}
          </nav>
          <ColourSchemeToggle />
          <PersonMenu />
        </div>
      </header>
      {/* Keyed, so that nothing of one case lingers on the page of the next. */}
      <main className={classes.main} key={pathname}>
        <Outlet />
      </main>
      <ScrollRestoration />
    </>
  );
}

function ColourSchemeToggle() {
  // Mantine suspends transitions with a <style> element, which the content security policy refuses.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size="lg"
      aria-label={`Switch to ${other} colours`}
      onClick={() => setColorScheme(other)}
    >
      {other === 'dark' ? <IconMoon size={18} aria-hidden /> : <IconSun size={18} aria-hidden />}
    </ActionIcon>
  );
}

function PersonMenu() {
  const { person, session } = useSignedIn();
  return (
    <Menu position="bottom-end" width={240} shadow="md">
      <Menu.Target>
        <Button
          variant="subtle"
          color="gray"
          px="xs"
          maw={260}
          aria-label={`Signed in as ${person.name}`}
          leftSection={<Avatar size={26} color="blue" aria-hidden />}
          rightSection={<IconChevronDown size={14} aria-hidden />}
        >
          {person.name}
        </Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>{person.roles.join(', ') || 'No roles'}</Menu.Label>
        <Menu.Item leftSection={<IconLogout size={16} aria-hidden />} onClick={() => void session.signOut()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
