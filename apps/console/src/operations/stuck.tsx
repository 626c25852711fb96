import { path, type StuckSaga } from '@countersign/client';
import { Anchor, Badge, Text } from '@mantine/core';
import { Link } from 'react-router';
import { useClient } from '../api/client.js';
import { labelOf } from '../format/words.js';
import { Aside, type Column } from '../ui/data-table.js';
import { useStuck } from './queries.js';
import { sinceColumn, useRetry } from './retry.js';
import { Troubles } from './troubles.js';

const COLUMNS: Column<StuckSaga>[] = [
  {
    title: 'Saga',
    width: '24%',
    cell: ({ correlationId, saga, undoing }) => (
      <>
        <Text inherit truncate>
          <Anchor component={Link} to={path`/payments/${correlationId}`}>
            {correlationId}
          </Anchor>
        </Text>
        <Aside>{undoing ? `${labelOf(saga)}, being undone` : labelOf(saga)}</Aside>
      </>
    ),
  },
  {
    title: 'Step and cause',
    cell: ({ stepTitle, undoing, attempt, cause }) => (
      <>
        <Text inherit fw={550} component="div">
          {undoing && (
            <Badge color="red" mr={8}>
              Undo
            </Badge>
          )}
          {stepTitle}
        </Text>
        {cause} {attempt !== undefined && attempt > 1 && `Attempt ${attempt}.`}
      </>
    ),
  },
  sinceColumn('Unfinished for', ({ since }) => since),
];

export function Stuck() {
  const call = useClient();
  const query = useStuck();
  const retry = useRetry<StuckSaga>({
    label: 'Retry',
    nameOf: ({ correlationId }) => correlationId,
    async run({ correlationId }) {
      await call((client) => client.operations.retry(correlationId));
      return `${correlationId} was told to try again. It leaves this list once it gets on.`;
    },
  });
  return (
    <Troubles
      title="Stuck steps and undos"
      query={query}
      rows={query.data?.items}
      hasMore={!!query.data && query.data.total > query.data.items.length}
      columns={COLUMNS}
      keyOf={({ correlationId }) => correlationId}
      retry={retry}
      none="No saga is stuck."
    />
  );
}
