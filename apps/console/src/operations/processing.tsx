import { Button, Text, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { useClient } from '../api/client.js';
import { Dialog } from '../ui/dialog.js';
import { Notice } from '../ui/notice.js';
import { Moment } from '../ui/time.js';
import { useProcessing } from './queries.js';

export function PausedNotice() {
  const { paused, by, at, reason } = useProcessing().data ?? {};
  if (!paused) return null;
  return (
    <Notice tone="yellow" title="Processing is paused">
      Payments are accepted, and wait. Paused by {by} on {at && <Moment at={at} />}: {reason}
    </Notice>
  );
}

export function PauseButton() {
  const call = useClient();
  const query = useProcessing();
  const [asking, setAsking] = useState<'Pause' | 'Resume'>();
  const change = useMutation({
    mutationFn: (fields: FormData) =>
      call(({ processing }) =>
        asking === 'Pause' ? processing.pause(fields.get('reason') as string) : processing.resume(),
      ),
    onSuccess: () => query.refetch().then(() => setAsking(undefined)),
  });
  if (!query.data) return null;
  const verb = query.data.paused ? 'Resume' : 'Pause';
  return (
    <>
      <Button variant="default" onClick={() => setAsking(verb)}>
        {verb} processing
      </Button>
      {asking && (
        <Dialog
          title={`${asking} processing?`}
          submitLabel={asking}
          action={change}
          onSubmit={change.mutate}
          onClose={() => setAsking(undefined)}
        >
          {asking === 'Pause' ? (
            <>
              <Text size="sm">
                New payments are accepted, and wait until you resume. Those that have begun go on.
              </Text>
              <TextInput name="reason" label="Reason" required data-autofocus />
            </>
          ) : (
            <Text size="sm">Every payment that has waited will be made.</Text>
          )}
        </Dialog>
      )}
    </>
  );
}
