import { Avatar, Menu, UnstyledButton, useComputedColorScheme, useMantineColorScheme } from '@mantine/core';
import { IconLogout, IconMoon, IconSelector, IconSun } from '@tabler/icons-react';
import { useSignedIn } from '../session/signed-in.js';
import classes from './shell.module.css';

export function PersonMenu() {
  const { person, session } = useSignedIn();
  // Mantine suspends transitions with a <style> element, which the content security policy refuses.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === 'dark' ? 'light' : 'dark';
  const SchemeIcon = other === 'dark' ? IconMoon : IconSun;
  return (
    <Menu position="top-start" width={240} shadow="md">
      <Menu.Target>
        <UnstyledButton className={classes.person} aria-label={`Signed in as ${person.name}`}>
          <Avatar size={30} color="blue" aria-hidden />
          <span>{person.name}</span>
          <IconSelector size={16} aria-hidden />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Label>
          {person.name} · {person.roles.join(', ') || 'no roles'}
        </Menu.Label>
        <Menu.Item leftSection={<SchemeIcon size={16} aria-hidden />} onClick={() => setColorScheme(other)}>
          Switch to {other} colours
        </Menu.Item>
        <Menu.Item leftSection={<IconLogout size={16} aria-hidden />} onClick={() => void session.signOut()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}
