import { Alert } from '@mantine/core';
import {
  IconAlertCircle,
  IconAlertTriangle,
  IconCircleCheck,
  IconInfoCircle,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';

export type Tone = 'blue' | 'green' | 'yellow' | 'red' | 'gray';

const ICONS: Record<Tone, Icon> = {
  blue: IconInfoCircle,
  gray: IconInfoCircle,
  green: IconCircleCheck,
  yellow: IconAlertTriangle,
  red: IconAlertCircle,
};

interface Props {
  tone: Tone;
  title: string;
  role?: 'status' | 'alert';
  children?: ReactNode;
}

export function Notice({ tone, title, role = 'status', children }: Props) {
  const ToneIcon = ICONS[tone];
  return (
    <Alert
      color={tone}
      title={title}
      role={role}
      icon={<ToneIcon aria-hidden />}
      styles={{
        body: { gap: 2 },
        title: { fontWeight: 600 },
        message: { color: 'var(--mantine-color-text)' },
      }}
    >
      {children}
    </Alert>
  );
}
