import { Badge } from '@mantine/core';
import { IconGitPullRequest } from '@tabler/icons-react';
import { useAddressState } from '../ui/address-state.js';
import { Aside, DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import type { Tone } from '../ui/notice.js';
import { Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { Pager } from '../ui/toolbar.js';
import { titleOf, useChanges, type Change, type Listed } from './catalogue.js';

export const PAGE_SIZE = 25;
export const SHIPPED = 'Came with Countersign';

const STATES: Record<Change['state'], [string, Tone]> = {
  proposed: ['Awaits approval', 'yellow'],
  live: ['Live', 'green'],
  replaced: ['Replaced', 'gray'],
  refused: ['Refused', 'red'],
  withdrawn: ['Withdrawn', 'gray'],
  deleted: ['Deleted', 'gray'],
};

export function StateBadge({ state }: Pick<Change, 'state'>) {
  const [label, tone] = STATES[state];
  return <Badge color={tone}>{label}</Badge>;
}

const COLUMNS: Column<Change>[] = [
  {
    title: 'Change',
    cell: (change) => (
      <>
        <RowLink to={`/models/changes/${change.id}`}>
          {titleOf(change)}
          {change.parts[0]?.version && `, version ${change.parts[0].version}`}
        </RowLink>
        <Aside>{change.note}</Aside>
      </>
    ),
  },
  { title: 'State', width: 160, cell: ({ state }) => <StateBadge state={state} /> },
  {
    title: 'By',
    width: 210,
    cell: ({ deployedBy, approvedBy }) => (
      <>
        {deployedBy ?? SHIPPED}
        {approvedBy && <Aside>Approved by {approvedBy}</Aside>}
      </>
    ),
  },
  { title: 'Submitted', width: 180, optional: true, cell: ({ deployedAt }) => <Moment at={deployedAt} /> },
];

export function ChangesTable({ filter }: { filter: { model?: string; proposed?: boolean } }) {
  const [{ start }, change] = useAddressState({ start: '0' });
  const changes = useChanges({ ...filter, start, size: PAGE_SIZE });
  if (!changes.data) return <Unanswered query={changes} what="the changes" />;
  if (changes.data.total === 0) {
    return (
      <Empty icon={IconGitPullRequest} title={filter.proposed ? 'Nothing awaits approval' : 'No changes yet'}>
        A change to a model that answers sagas waits here for a second person, however it was deployed.
      </Empty>
    );
  }
  return (
    <>
      <DataTable label="Changes" columns={COLUMNS} rows={changes.data.data} keyOf={({ id }) => id} />
      <ListPager list={changes.data} onMove={(to) => change({ start: to })} />
    </>
  );
}

export function ListPager({ list, onMove }: { list: Listed<unknown>; onMove: (start: string) => void }) {
  const { start, total } = list;
  const end = start + list.data.length;
  return (
    <Pager
      summary={`${Math.min(start + 1, end)}–${end} of ${total}`}
      {...(start > 0 && { onPrevious: () => onMove(String(Math.max(0, start - PAGE_SIZE))) })}
      {...(end < total && { onNext: () => onMove(String(end)) })}
    />
  );
}
