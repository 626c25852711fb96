import { Box, Paper, Title } from '@mantine/core';
import { useId, type ReactNode } from 'react';
import classes from './ui.module.css';

interface Props {
  title?: string;
  aside?: ReactNode;
  /** For content that runs to the edges. */
  flush?: boolean;
  children: ReactNode;
}

export function Panel({ title, aside, flush, children }: Props) {
  const id = useId();
  return (
    <Paper component="section" withBorder className={classes.panel} aria-labelledby={title && id}>
      {title && (
        <div className={classes.panelHeader}>
          <Title order={2} id={id}>
            {title}
          </Title>
          {aside}
        </div>
      )}
      <Box p={flush ? 0 : 20}>{children}</Box>
    </Paper>
  );
}
