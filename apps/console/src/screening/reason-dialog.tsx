import { Text, TextInput } from '@mantine/core';
import type { ReactNode } from 'react';
import { useAction } from '../api/action.js';
import { Dialog } from '../ui/dialog.js';

interface Props {
  title: string;
  submitLabel: string;
  act: (reason: string) => Promise<unknown>;
  onClose: () => void;
  /** What will follow. */
  children: ReactNode;
}

export function ReasonDialog({ act, children, ...dialog }: Props) {
  const action = useAction(act, dialog.onClose);
  return (
    <Dialog {...dialog} action={action} onSubmit={(fields) => action.mutate(fields.get('reason') as string)}>
      <Text size="sm">{children}</Text>
      <TextInput name="reason" label="Reason" required maxLength={1_000} autoComplete="off" data-autofocus />
    </Dialog>
  );
}
