import { Button, Group, Modal, Stack } from '@mantine/core';
import { useEffect, useState, type ReactNode } from 'react';
import { Failure } from './notice.js';
import { submitFormOnKey } from './submit-key.js';

interface Props {
  title: string;
  submitLabel: string;
  closeLabel?: string;
  /** The mutation that submitting starts. */
  action: { isPending: boolean; error: Error | null };
  /** Gets the values of the fields that have a `name`. */
  onSubmit: (fields: FormData) => void;
  onClose: () => void;
  children: ReactNode;
}

/** A short form over the page. It is open for as long as it is rendered. */
export function Dialog({
  title,
  submitLabel,
  closeLabel = 'Cancel',
  action,
  onSubmit,
  onClose,
  children,
}: Props) {
  // Mantine gives the focus back only to the opener of a dialog that stays mounted.
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus(), [opener]);
  return (
    <Modal opened title={title} onClose={onClose} closeOnClickOutside={false} returnFocus={false}>
      <form
        onKeyDown={submitFormOnKey}
        onSubmit={(event) => {
          event.preventDefault();
          if (!action.isPending) onSubmit(new FormData(event.currentTarget));
        }}
      >
        <Stack>
          {children}
          <Failure error={action.error} />
          <Group justify="end" gap="xs">
            <Button variant="default" onClick={onClose}>
              {closeLabel}
            </Button>
            <Button type="submit" loading={action.isPending}>
              {submitLabel}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
