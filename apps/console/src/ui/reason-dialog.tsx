import { Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../api/action.js';
import { Dialog } from './dialog.js';

interface Props {
  title: string;
  submitLabel: string;
  maxLength?: number;
  act: (reason: string) => Promise<unknown>;
  onClose: () => void;
  /** What will follow. */
  children: ReactNode;
}

export function ReasonDialog({ act, maxLength = 1_000, children, ...dialog }: Props) {
  const action = useAction(act, dialog.onClose);
  return (
    <Dialog {...dialog} action={action} onSubmit={(fields) => action.mutate(fields.get('reason') as string)}>
      <Text size="sm">{children}</Text>
      <TextInput
        name="reason"
        label="Reason"
        required
        maxLength={maxLength}
        autoComplete="off"
        data-autofocus
      />
    </Dialog>
  );
}
