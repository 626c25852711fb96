import { Paper, Stack, Title } from '@mantine/core';
import type { ReactNode } from 'react';
import logo from './logo.svg';
import classes from './shell.module.css';

/** The whole window, for when there is no view to show. */
export function Splash({ title, children }: { title: string; children: ReactNode }) {
  return (
    <main className={classes.splash}>
      <Paper withBorder p={40} w={420} maw="100%">
        <Stack gap="lg">
          <img src={logo} alt="" width={44} height={44} />
          <Title order={1}>{title}</Title>
          {children}
        </Stack>
      </Paper>
    </main>
  );
}
