import type { WatchlistVersion } from '@countersign/client';
import { Badge } from '@mantine/core';
import { formatCount } from '../format/count.js';
import { Aside, RowLink, type Column } from '../ui/data-table.js';
import { Moment } from '../ui/time.js';

const STATES = {
  'in-force': ['green', 'In force'],
  waiting: ['yellow', 'Waits for approval'],
  replaced: ['gray', 'Replaced'],
  refused: ['red', 'Refused'],
  overtaken: ['gray', 'Overtaken'],
} as const;

export function VersionState({ state }: Pick<WatchlistVersion, 'state'>) {
  const [color, label] = STATES[state];
  return <Badge color={color}>{label}</Badge>;
}

export function pathOfVersion({ source, version }: WatchlistVersion): string {
  return `/screening/lists/${source}/${version}`;
}

export const VERSION_COLUMNS: Column<WatchlistVersion>[] = [
  {
    title: 'List',
    cell: (list) => (
      <>
        <RowLink to={pathOfVersion(list)}>
          {list.source}, version {list.version}
        </RowLink>
        {list.publishedOn && <Aside>Published on {list.publishedOn}</Aside>}
      </>
    ),
  },
  { title: 'State', width: 155, cell: ({ state }) => <VersionState state={state} /> },
  { title: 'Entries', width: 80, numeric: true, cell: ({ entries }) => formatCount(entries) },
  {
    title: 'Difference',
    optional: true,
    cell: ({ difference: { added, changed, removed } }) =>
      `${formatCount(added)} added, ${formatCount(changed)} changed, ${formatCount(removed)} removed`,
  },
  {
    title: 'Last imported',
    width: 170,
    cell: ({ confirmedAt, loadedBy }) => (
      <>
        <Moment at={confirmedAt} />
        <Aside>First by {loadedBy}</Aside>
      </>
    ),
  },
];
