import { path } from '@countersign/client';
import { IconSchemaOff } from '@tabler/icons-react';
import { labelOf } from '../format/words.js';
import { backToInbox } from '../inbox/last-place.js';
import { Aside, DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { useStartable, type Startable } from './startable.js';

const COLUMNS: Column<Startable>[] = [
  {
    title: 'Process',
    cell: ({ key, name, description }) => (
      <>
        <RowLink to={path`/start/${key}`}>{name ?? labelOf(key)}</RowLink>
        <Aside>{description}</Aside>
      </>
    ),
  },
  { title: 'Version', numeric: true, width: 100, cell: ({ version }) => version },
];

export function StartablePage() {
  const query = useStartable();
  return (
    <Page title="Start a process" back={backToInbox()}>
      <Panel flush>
        {!query.data ? (
          <Unanswered query={query} what="the processes" />
        ) : query.data.length > 0 ? (
          <DataTable
            label="Processes that you may start"
            columns={COLUMNS}
            rows={query.data}
            keyOf={({ id }) => id}
          />
        ) : (
          <Empty icon={IconSchemaOff} title="There is nothing for you to start">
            A model names the groups that may start it, and none names yours.
          </Empty>
        )}
      </Panel>
    </Page>
  );
}
