import type { CountersignClient } from '@countersign/client';
import { Button, Text } from '@mantine/core';
import { useState, type ReactNode } from 'react';
import { useAction } from '../api/action.js';
import { useClient } from '../api/client.js';
import { Dialog } from '../ui/dialog.js';
import { returnToTop } from '../ui/page.js';

interface Props {
  what: string;
  cancel: (client: CountersignClient) => Promise<unknown>;
  children: ReactNode;
}

/** Asks before it cancels, since that cannot be taken back. */
export function CancelButton({ what, cancel, children }: Props) {
  const call = useClient();
  const [asking, setAsking] = useState(false);
  const action = useAction(
    () => call(cancel),
    () => {
      setAsking(false);
      returnToTop();
    },
  );
  return (
    <>
      <Button variant="default" onClick={() => setAsking(true)}>
        Cancel the {what}
      </Button>
      {asking && (
        <Dialog
          title={`Cancel this ${what}?`}
          submitLabel="Yes, cancel it"
          closeLabel="Keep it"
          action={action}
          onSubmit={() => action.mutate()}
          onClose={() => setAsking(false)}
        >
          <Text size="sm">{children}</Text>
        </Dialog>
      )}
    </>
  );
}
