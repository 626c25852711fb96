import { Badge, Button, Group, SegmentedControl } from '@mantine/core';
import { IconPlus, IconSchemaOff } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { useAddressState } from '../ui/address-state.js';
import { Aside, DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { LinkTabs } from '../ui/link-tabs.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { SearchBox, Toolbar } from '../ui/toolbar.js';
import { KIND_NAMES, addressOf, nameOf, useChanges, useModels, type Model } from './catalogue.js';
import { ChangesTable, ListPager, PAGE_SIZE, SHIPPED } from './changes-table.js';

const COLUMNS: Column<Model>[] = [
  {
    title: 'Model',
    cell: (model) => (
      <>
        <RowLink to={addressOf(model)}>{nameOf(model)}</RowLink>
        <Aside>
          {KIND_NAMES[model.kind]} · {model.key}
        </Aside>
      </>
    ),
  },
  { title: 'Version', width: 100, numeric: true, cell: ({ version }) => version ?? '–' },
  {
    title: 'To change it',
    width: '34%',
    cell: ({ guarded, proposals }) => (
      <Group gap={6}>
        <Badge color={guarded ? 'blue' : 'gray'}>{guarded ? 'Two people' : 'One person'}</Badge>
        {proposals > 0 && <Badge color="yellow">{proposals} awaiting approval</Badge>}
      </Group>
    ),
  },
  {
    title: 'Live since',
    width: 210,
    optional: true,
    cell: ({ liveAt, deployedBy }) =>
      liveAt ? (
        <>
          <Moment at={liveAt} />
          <Aside>{deployedBy ?? SHIPPED}</Aside>
        </>
      ) : (
        'Not live yet'
      ),
  },
];

export function ModelsPage() {
  const [{ search, start }, change] = useAddressState({ search: '', start: '0' });
  const models = useModels({ search: search || undefined, start, size: PAGE_SIZE });
  return (
    <Frame>
      <Stale query={models} />
      <Panel flush>
        <Toolbar>
          <SearchBox
            label="Search the models"
            value={search}
            onChange={(text) => change({ search: text, start: '0' })}
          />
        </Toolbar>
        {!models.data ? (
          <Unanswered query={models} what="the models" />
        ) : models.data.total === 0 ? (
          <Empty icon={IconSchemaOff} title="No model matches">
            The search reads names and keys.
          </Empty>
        ) : (
          <>
            <DataTable label="Models" columns={COLUMNS} rows={models.data.data} keyOf={({ id }) => id} />
            <ListPager list={models.data} onMove={(to) => change({ start: to })} />
          </>
        )}
      </Panel>
    </Frame>
  );
}

export function ChangesPage() {
  const [{ show }, change] = useAddressState({ show: 'proposed', start: '0' });
  return (
    <Frame>
      <Panel flush>
        <Toolbar>
          <SegmentedControl
            aria-label="Which changes"
            data={[
              { value: 'proposed', label: 'Awaiting approval' },
              { value: 'all', label: 'All' },
            ]}
            value={show}
            onChange={(value) => change({ show: value, start: '0' })}
          />
        </Toolbar>
        <ChangesTable filter={show === 'all' ? {} : { proposed: true }} />
      </Panel>
    </Frame>
  );
}

function Frame({ children }: { children: ReactNode }) {
  const waiting = useChanges({ proposed: true, size: 1 }).data?.total ?? 0;
  const create = holds(useSignedIn().person, Roles.modellers) && (
    <Button component={Link} to="/models/new" leftSection={<IconPlus size={16} aria-hidden />}>
      New process
    </Button>
  );
  return (
    <Page title="Models" actions={create}>
      <LinkTabs
        label="Models and their changes"
        tabs={[
          { to: '/models', label: 'Catalogue' },
          {
            to: '/models/changes',
            label: <>Changes {waiting > 0 && <Badge color="yellow">{waiting}</Badge>}</>,
          },
        ]}
      />
      {children}
    </Page>
  );
}
