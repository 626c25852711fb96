import { Stack, Text, ThemeIcon } from '@mantine/core';
import type { Icon } from '@tabler/icons-react';
import type { ReactNode } from 'react';

interface Props {
  icon: Icon;
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Empty({ icon: EmptyIcon, title, action, children }: Props) {
  return (
    <Stack align="center" gap={6} py={56} px="md" ta="center">
      <ThemeIcon variant="light" color="gray" size={48} radius="xl" mb={6}>
        <EmptyIcon size={24} stroke={1.6} aria-hidden />
      </ThemeIcon>
      <Text fw={600}>{title}</Text>
      <Text size="sm" c="dimmed" maw={460} mb={6}>
        {children}
      </Text>
      {action}
    </Stack>
  );
}
