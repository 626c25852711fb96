import type { PastReconciliation } from '@countersign/client';
import { Box, Button } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useClient } from '../api/client.js';
import { formatCount } from '../format/count.js';
import { formatDuration } from '../format/time.js';
import { labelOf } from '../format/words.js';
import { DataTable, type Column } from '../ui/data-table.js';
import { Failure, Notice } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { Quiet } from './operations-frame.js';
import { SHOWN, useLastReconciliation } from './queries.js';

type Break = PastReconciliation['breaks'][number];

const COLUMNS: Column<Break>[] = [
  { title: 'Subject', width: '24%', cell: ({ subject }) => subject },
  { title: 'Break', cell: ({ detail }) => detail },
  { title: 'Check', width: 140, cell: ({ check }) => labelOf(check) },
];

export function Reconciliation() {
  const call = useClient();
  const query = useLastReconciliation();
  const run = useMutation({
    mutationFn: () => call((client) => client.reconcile()),
    onSuccess: () => query.refetch(),
  });
  const button = (
    <Button variant="default" size="xs" loading={run.isPending} onClick={() => run.mutate()}>
      Reconcile now
    </Button>
  );
  return (
    <>
      <Failure error={run.error} />
      <Panel title="Last reconciliation" aside={button} flush>
        {!query.data ? (
          <Unanswered query={query} what="the last reconciliation" />
        ) : query.data.last ? (
          <Result last={query.data.last} />
        ) : (
          <Quiet>None has been run. One reads every payment, and is safe under load.</Quiet>
        )}
      </Panel>
    </>
  );
}

function Result({
  last: { whole, breaks, checked, startedAt, endedAt, runBy },
}: {
  last: PastReconciliation;
}) {
  return (
    <>
      <Box p={20}>
        <Notice
          tone={whole ? 'green' : 'red'}
          title={whole ? 'The books are whole' : 'The books are not whole'}
        >
          Run by {runBy} on <Moment at={startedAt} />, in{' '}
          {formatDuration(Date.parse(endedAt) - Date.parse(startedAt))}. Sagas checked:{' '}
          {formatCount(checked.ended)} ended, {formatCount(checked.unfinished)} unfinished.
        </Notice>
      </Box>
      {!whole && (
        <DataTable
          label="Breaks"
          columns={COLUMNS}
          rows={breaks.slice(0, SHOWN)}
          keyOf={(row) => JSON.stringify(row)}
        />
      )}
      {breaks.length > SHOWN && (
        <Quiet>There are more. The command “countersign reconcile” lists up to 1,000.</Quiet>
      )}
    </>
  );
}
