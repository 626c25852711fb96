import type { CountersignClient } from '@countersign/client';
import { Button, Text } from '@mantine/core';
import { useMutation, useQueryClient, type QueryKey } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { useClient } from '../api/client.js';
import { Dialog } from '../ui/dialog.js';
import { returnToTop } from '../ui/page.js';

interface Props {
  what: string;
  cancel: (client: CountersignClient) => Promise<unknown>;
  /** Of the query that shows what came of it. */
  queryKey: QueryKey;
  children: ReactNode;
}

/** Asks before it cancels, since that cannot be taken back. */
export function CancelButton({ what, cancel, queryKey, children }: Props) {
  const call = useClient();
  const queries = useQueryClient();
  const [asking, setAsking] = useState(false);
  const action = useMutation({
    mutationFn: () => call(cancel),
    async onSuccess() {
      await queries.invalidateQueries({ queryKey });
      setAsking(false);
      returnToTop();
    },
  });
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
