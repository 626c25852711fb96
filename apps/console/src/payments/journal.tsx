import type { PostedEntry, Timeline } from '@countersign/client';
import { Text } from '@mantine/core';
import { formatAmount } from '../format/amount.js';
import { labelOf } from '../format/words.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Aside, DataTable, type Column } from '../ui/data-table.js';
import { Panel } from '../ui/panel.js';
import { Moment } from '../ui/time.js';
import { hasEnded } from './use-saga.js';

type Line = PostedEntry['lines'][number] & Omit<PostedEntry, 'lines'>;

const side = (direction: Line['direction']): Column<Line> => ({
  title: labelOf(direction),
  numeric: true,
  width: '22%',
  cell: (line) => line.direction === direction && formatAmount(line.amount),
});

const COLUMNS: Column<Line>[] = [
  {
    title: 'Entry',
    width: '24%',
    cell: ({ kind, at }) => (
      <>
        {labelOf(kind)}
        <Aside>{at && <Moment at={at} />}</Aside>
      </>
    ),
  },
  { title: 'Account', cell: ({ accountId }) => accountId },
  side('debit'),
  side('credit'),
];

/** Only the bank's own people are sent it. */
export function Journal({ timeline }: { timeline: Timeline }) {
  const { person } = useSignedIn();
  if (!holds(person, Roles.compliance, Roles.operators, Roles.auditors)) return null;
  const rows = timeline.journal.flatMap(({ lines, ...entry }) =>
    lines.map((line) => ({ ...entry, ...line })),
  );
  const none = timeline.unreachable.includes('General Ledger')
    ? 'The General Ledger does not answer.'
    : `Nothing ${hasEnded(timeline) ? 'was posted' : 'has been posted yet'}.`;
  return (
    <Panel title="Journal entries" flush={rows.length > 0}>
      {rows.length > 0 ? (
        <DataTable
          label="Journal entries"
          columns={COLUMNS}
          rows={rows}
          keyOf={(row) => `${row.kind} ${row.direction} ${row.accountId}`}
        />
      ) : (
        <Text size="sm" c="dimmed">
          {none}
        </Text>
      )}
    </Panel>
  );
}
