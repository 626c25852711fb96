import { Anchor, Group, Stack, Title } from '@mantine/core';
import { useDocumentTitle } from '@mantine/hooks';
import { IconArrowLeft } from '@tabler/icons-react';
import { useEffect, useRef, type ReactNode } from 'react';
import { Link } from 'react-router';
import classes from './ui.module.css';

interface Props {
  /** Also names the browser's tab, and so its history: put no names or amounts here, but in `heading`. */
  title: string;
  heading?: ReactNode;
  summary?: ReactNode;
  actions?: ReactNode;
  back?: { to: string; label: string };
  children: ReactNode;
}

/** The frame of every view. Its heading takes the focus, so the keyboard starts from the top of the view. */
export function Page({ title, heading, summary, actions, back, children }: Props) {
  const top = useRef<HTMLHeadingElement>(null);
  useDocumentTitle(`${title} · Countersign`);
  useEffect(() => top.current?.focus({ preventScroll: true }), []);
  return (
    <Stack gap="md">
      <Group justify="space-between" align="end" wrap="nowrap" mb={4}>
        <Stack gap={8} miw={0}>
          {back && (
            <Anchor component={Link} to={back.to} className={classes.back} fw={500} aria-keyshortcuts="u">
              <IconArrowLeft size={15} aria-hidden />
              {back.label}
            </Anchor>
          )}
          <Title order={1} ref={top} tabIndex={-1} className={classes.title}>
            {heading ?? title}
          </Title>
          {summary && (
            <Group gap="4px 18px" c="dimmed">
              {summary}
            </Group>
          )}
        </Stack>
        {actions && (
          <Group flex="none" gap="xs">
            {actions}
          </Group>
        )}
      </Group>
      {children}
    </Stack>
  );
}

/** For when the control that had the focus is about to go, and what came of it appears at the top. */
export function returnToTop(): void {
  document.querySelector('h1')?.focus({ preventScroll: true });
  scrollTo({ top: 0 });
}

/** What to read beside what to do. On a tablet they follow each other, with `background` last. */
export function Columns({
  children,
  side,
  background,
}: {
  children: ReactNode;
  side: ReactNode;
  background?: ReactNode;
}) {
  return (
    <div className={classes.columns}>
      <Stack>{children}</Stack>
      <Stack className={background ? classes.tall : undefined}>{side}</Stack>
      {background}
    </div>
  );
}
