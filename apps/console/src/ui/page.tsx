import { Anchor, Group, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconArrowLeft } from '@tabler/icons-react';
import { useEffect, useRef, type KeyboardEventHandler, type ReactNode } from 'react';
import { Link } from 'react-router';
import classes from './ui.module.css';

export const BACK_TO_INBOX = { to: '/', label: 'Back to the inbox' };

interface Props {
  /** Also names the browser's tab, and so its history: put no names or amounts here, but in `heading`. */
  title: string;
  heading?: ReactNode;
  summary?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
  onKeyDown?: KeyboardEventHandler<HTMLElement>;
  children: ReactNode;
}

/** The frame of every view. Its heading takes the focus, so the keyboard starts from the top of the view. */
export function Page({ title, heading, summary, actions, back, onKeyDown, children }: Props) {
  const top = useRef<HTMLHeadingElement>(null);
  useDocumentTitle(`${title} · Countersign`);
  useEffect(() => top.current?.focus({ preventScroll: true }), []);
  return (
    <Stack gap="md" onKeyDown={onKeyDown}>
      <Group justify="space-between" align="end" wrap="nowrap" mb={4}>
        <Stack gap={8} miw={0}>
          {back && (
            <Anchor component={Link} to={back.to} className={classes.back} fw={500}>
              <IconArrowLeft size={15} aria-hidden />
              {back.label}
            </Anchor>
          )}
          <Title order={1} ref={top} tabIndex={-1} className={classes.title}>
            {heading ?? title}
          </Title>
          {summary && (
            <Group gap="4px 10px" c="dimmed">
              {summary}
            </Group>
          )}
        </Stack>
        {actions && <Group flex="none">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

/** What to read beside what to do; on a tablet, above it. */
export function Columns({ children, side }: { children: ReactNode; side: ReactNode }) {
  return (
    <div className={classes.columns}>
      <Stack>{children}</Stack>
      <Stack>{side}</Stack>
    </div>
  );
}
