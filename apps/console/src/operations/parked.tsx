import type { ServiceName } from '@countersign/client';
import { Button } from '@mantine/core';
import { useState } from 'react';
import { useClient } from '../api/client.js';
import { labelOf } from '../format/words.js';
import { Aside, type Column } from '../ui/data-table.js';
import { ReasonDialog } from '../ui/reason-dialog.js';
import { SHOWN, useParked, type Parked } from './queries.js';
import { sinceColumn, useRetry } from './retry.js';
import { Troubles } from './troubles.js';

const SERVICES = { payments: 'payment service', tasks: 'task service' };

/** As `countersign parked` names it. */
const nameOf = ({ service, id }: Parked) => `message ${service}:${id}`;

const COLUMNS: Column<Parked>[] = [
  {
    title: 'Message',
    width: '24%',
    cell: ({ kind, correlationId }) => (
      <>
        {kind ? labelOf(kind) : 'Unreadable'}
        <Aside>{correlationId}</Aside>
      </>
    ),
  },
  { title: 'Cause', cell: ({ cause }) => cause },
  sinceColumn('Parked for', ({ parkedAt }) => parkedAt),
];

export function ParkedMessages({ service }: { service: ServiceName }) {
  const call = useClient();
  const query = useParked(service);
  const [discarding, setDiscarding] = useState<Parked>();
  const retry = useRetry<Parked>({
    label: 'Replay',
    nameOf,
    async run(message) {
      await call((client) => client.replayParked(service, message.id));
      return `The ${nameOf(message)} has been handled.`;
    },
    more: (message) => (
      <Button
        variant="default"
        size="xs"
        mr={8}
        aria-label={`Discard ${nameOf(message)}`}
        onClick={() => setDiscarding(message)}
      >
        Discard
      </Button>
    ),
  });
  return (
    <>
      <Troubles
        title={`Messages parked by the ${SERVICES[service]}`}
        query={query}
        rows={query.data?.slice(0, SHOWN)}
        hasMore={(query.data?.length ?? 0) > SHOWN}
        columns={COLUMNS}
        keyOf={({ id }) => id}
        retry={retry}
        none="None is parked."
      />
      {discarding && <Discard message={discarding} onClose={() => setDiscarding(undefined)} />}
    </>
  );
}

function Discard({ message, onClose }: { message: Parked; onClose: () => void }) {
  const call = useClient();
  return (
    <ReasonDialog
      title={`Discard ${nameOf(message)}?`}
      submitLabel="Discard"
      maxLength={500}
      act={(reason) => call((client) => client.discardParked(message.service, message.id, reason))}
      onClose={onClose}
    >
      It will never be handled, so whatever waits for it goes on waiting. It is kept, with your name and
      reason.
    </ReasonDialog>
  );
}
