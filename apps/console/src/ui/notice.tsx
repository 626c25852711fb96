import { ApiError } from '@countersign/client';
import { Alert } from '@mantine/core';
import {
  IconAlertCircle,
  IconAlertTriangle,
  IconCircleCheck,
  IconInfoCircle,
  type Icon,
} from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { labelOf } from '../format/words.js';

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

/** Why something that a person did has failed, if it has. */
export function Failure({ error }: { error: Error | null }) {
  if (!error) return null;
  const problems = error instanceof ApiError ? error.problems : [];
  return (
    <Notice tone="red" role="alert" title="This did not go through">
      {problems.map(({ field, message }) => `${labelOf(field)} ${message}.`).join(' ') || error.message}
    </Notice>
  );
}
