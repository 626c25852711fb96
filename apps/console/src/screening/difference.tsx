import type { ChangeKind, EntryChange, ListedEntry, WatchlistVersion } from '@countersign/client';
import { NativeSelect, Text } from '@mantine/core';
import { IconEqual } from '@tabler/icons-react';
import { useState } from 'react';
import { formatCount } from '../format/count.js';
import { labelOf } from '../format/words.js';
import type { Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { Panel } from '../ui/panel.js';
import { Stat, Tiles } from '../ui/stats.js';
import { PagedTable } from './paged-table.js';

const KINDS: ChangeKind[] = ['removed', 'changed', 'added'];

const COLUMNS: Column<EntryChange>[] = [
  { title: 'Entry', width: 160, cell: ({ id }) => id },
  { title: 'Name', cell: ({ before, after }) => <bdi>{(after ?? before)?.name}</bdi> },
  {
    title: 'Details',
    cell: ({ before, after }) =>
      (before && after ? changesOf(before, after) : [(after ?? before)?.programmes.join(', ')]).map(
        (line) => (
          <Text key={line} size="sm" lineClamp={3}>
            {line}
          </Text>
        ),
      ),
  },
];

/** How a version differs from the one that was in force when it was imported. */
export function Difference({ list }: { list: WatchlistVersion }) {
  const { source, version, difference } = list;
  const [change, setChange] = useState(KINDS.find((kind) => difference[kind] > 0) ?? 'added');
  const choice = (
    <NativeSelect
      aria-label="Show"
      size="xs"
      data={KINDS.map((value) => ({ value, label: `${labelOf(value)} entries` }))}
      value={change}
      onChange={(event) => setChange(event.currentTarget.value as ChangeKind)}
    />
  );
  return (
    <>
      <Tiles>
        <Stat label="Entries" value={formatCount(list.entries)} />
        {KINDS.map((kind) => (
          <Stat key={kind} label={labelOf(kind)} value={formatCount(difference[kind])} />
        ))}
        <Stat label="Names and aliases dropped" value={formatCount(difference.namesRemoved)} />
      </Tiles>
      <Panel title="Difference" aside={choice} flush>
        <PagedTable<EntryChange>
          what="the difference"
          filter={[source, version, change]}
          load={(screening, after, limit) => screening.changes(list, { change, after, limit })}
          keyOf={({ id }) => id}
          columns={COLUMNS}
          empty={
            <Empty icon={IconEqual} title={`No entry was ${change}`}>
              It is compared with the version that was in force when it was imported.
            </Empty>
          }
        />
      </Panel>
    </>
  );
}

function changesOf(before: ListedEntry, after: ListedEntry): string[] {
  const [old, now] = [valuesOf(before), valuesOf(after)];
  return Object.entries(old).flatMap(([part, values]) => {
    const kept = now[part] ?? [];
    const [lost, gained] = [
      values.filter((each) => !kept.includes(each)),
      kept.filter((each) => !values.includes(each)),
    ];
    return [
      ...(lost.length > 0 ? [`${labelOf(part)} removed: ${lost.join('; ')}`] : []),
      ...(gained.length > 0 ? [`${labelOf(part)} added: ${gained.join('; ')}`] : []),
    ];
  });
}

function valuesOf({ name, aliases, programmes, details }: ListedEntry): Record<string, string[]> {
  const {
    kind,
    remarks,
    identifiers = [],
    weakAliases = [],
    birthDates = [],
    addresses = [],
    nationalities = [],
  } = details ?? {};
  return {
    name: [name],
    ...{ aliases, weakAliases, programmes, birthDates, addresses, nationalities },
    identifiers: identifiers.map(({ type, value }) => `${type} ${value}`),
    kind: kind ? [kind] : [],
    remarks: remarks ? [remarks] : [],
  };
}
