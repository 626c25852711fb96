import { Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { useNames } from '../team/people.js';
import { Moment } from '../ui/time.js';

interface Props {
  by: string;
  at: string;
  badge?: ReactNode;
  children: ReactNode;
}

/** What somebody wrote, under their name and with its line breaks. */
export function Signed({ by, at, badge, children }: Props) {
  const nameOf = useNames();
  return (
    <Stack component="article" gap={4} style={{ whiteSpace: 'pre-wrap' }}>
      <Group gap="2px 8px">
        <Text size="sm" fw={600}>
          {nameOf(by)}
        </Text>
        {badge}
        <Text size="xs" c="dimmed" ml="auto">
          <Moment at={at} />
        </Text>
      </Group>
      {children}
    </Stack>
  );
}
