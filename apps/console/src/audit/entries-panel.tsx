import { path, type AuditEntry } from '@countersign/client';
import { Anchor, Checkbox, SegmentedControl } from '@mantine/core';
import { IconListSearch } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { useClient } from '../api/client.js';
import { counted } from '../format/count.js';
import { useAddressState } from '../ui/address-state.js';
import { DataTable, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { Pager, SearchBox, Toolbar } from '../ui/toolbar.js';
import { EntryDetail } from './entry-detail.js';
import { SERVICES, SERVICE_NAMES, actorOf, gistOf, headlineOf } from './words.js';

const COLUMNS: Column<AuditEntry>[] = [
  { title: 'When', width: 165, cell: ({ at }) => <Moment at={at} /> },
  { title: 'Who', width: 110, cell: actorOf },
  {
    title: 'What',
    cell: (entry) => <EntryDetail entry={entry} title={headlineOf(entry)} gist={gistOf(entry)} />,
  },
  { title: 'About', width: '24%', cell: ({ subject }) => <Subject subject={subject ?? ''} /> },
];

function Subject({ subject }: { subject: string }) {
  const [, kind = '', id = ''] = /^(cases|instances|deployments)\/(.+?)(?:\/refusals)?$/.exec(subject) ?? [];
  if (!kind) return subject;
  return (
    <Anchor
      component={Link}
      to={kind === 'deployments' ? path`/models/changes/${id}` : path`/audit/cases/${id}`}
      inherit
    >
      {kind === 'cases' ? id : `${kind === 'instances' ? 'Process' : 'Deployment'} ${id.slice(-8)}`}
    </Anchor>
  );
}

export function EntriesPanel() {
  const call = useClient();
  // `pages` lists the position before which each page after the first begins.
  const [state, change] = useAddressState({ service: 'tasks', actor: '', people: '', pages: '' });
  const service = state.service === 'payments' ? 'payments' : 'tasks';
  const pages = state.pages.split(',').filter(Boolean);
  const query = {
    actor: state.actor || undefined,
    byPeople: !!state.people,
    before: Number(pages.at(-1)) || undefined,
    limit: 25,
  };
  const entries = useQuery({
    queryKey: ['audit entries', service, query],
    queryFn: () => call(({ audit }) => audit.entries(service, query)),
    placeholderData: keepPreviousData,
  });
  const { items, next } = entries.data ?? {};

  return (
    <Panel title="Entries" flush>
      <Toolbar>
        <SegmentedControl
          aria-label="Service"
          data={SERVICES.map((value) => ({ value, label: SERVICE_NAMES[value] }))}
          value={service}
          onChange={(value) => change({ service: value, pages: '' })}
        />
        <SearchBox
          label="Who acted"
          placeholder="A user's whole name, such as officer-1"
          value={state.actor}
          onChange={(actor) => change({ actor, pages: '' })}
        />
        <Checkbox
          label="Only people"
          py={8}
          checked={query.byPeople}
          onChange={({ target }) => change({ people: target.checked ? 'only' : '', pages: '' })}
        />
      </Toolbar>
      <Stale query={entries} />
      {!items && <Unanswered query={entries} what="the entries" />}
      {items?.length === 0 && (
        <Empty icon={IconListSearch} title="No entry matches">
          {next
            ? 'None is in this stretch of the trail. The next page looks further back.'
            : 'Nothing of this kind has been recorded.'}
        </Empty>
      )}
      {!!items?.length && (
        <DataTable
          label="Entries"
          columns={COLUMNS}
          rows={items}
          keyOf={({ position }) => String(position)}
        />
      )}
      {items && (
        <Pager
          hint="Newest first"
          summary={counted(items.length, 'entry', 'entries')}
          {...(pages.length > 0 && { onPrevious: () => change({ pages: pages.slice(0, -1).join() }) })}
          {...(!!next && { onNext: () => change({ pages: [...pages, next].join() }) })}
        />
      )}
    </Panel>
  );
}
