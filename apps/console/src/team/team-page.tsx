import { path } from '@countersign/client';
import { Group, Progress, Text } from '@mantine/core';
import { IconChecks } from '@tabler/icons-react';
import { formatTotal } from '../format/count.js';
import { labelOf } from '../format/words.js';
import { Roles } from '../session/person.js';
import { Aside, DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Stat, Tiles } from '../ui/stats.js';
import { TimeLeft } from '../ui/time.js';
import { useLoad, type Load } from './load.js';
import { useNames, usePeople } from './people.js';

const IDLE = { open: 0, overdue: 0, isLowerBound: false, nextDue: null, byCause: {} };

export function TeamPage() {
  const query = useLoad();
  return (
    <Page title="Team" summary="Who has what. Open a row to see its tasks and reassign them.">
      <Stale query={query} />
      {query.data ? (
        <Loads {...query.data} />
      ) : (
        <Panel flush>
          <Unanswered query={query} what="the team’s load" />
        </Panel>
      )}
    </Page>
  );
}

function Loads({ people, groups }: { people: Load[]; groups: Load[] }) {
  const nameOf = useNames();
  const idle = usePeople()
    .filter(
      ({ subject, roles }) =>
        roles.includes(Roles.compliance) && !people.some(({ name }) => name === subject),
    )
    .map(({ subject }) => ({ name: subject, ...IDLE }));
  const overdue = sum([...people, ...groups], 'overdue');
  return (
    <>
      <Tiles>
        <Stat label="Not taken" value={sum(groups, 'open')} />
        <Stat label="Taken" value={sum(people, 'open')} />
        <Stat label="Overdue" value={overdue} tone={overdue === '0' ? undefined : 'red'} />
        <Stat label="Free officers" value={idle.length} />
      </Tiles>
      <Panel title="People" flush>
        <LoadTable
          by="assignee"
          loads={[...people, ...idle]}
          nameOf={nameOf}
          empty="Nobody has taken a task."
        />
      </Panel>
      <Panel title="Groups" flush>
        <LoadTable by="group" loads={groups} nameOf={String} empty="No task waits for a group." />
      </Panel>
    </>
  );
}

function sum(loads: Load[], what: 'open' | 'overdue'): string {
  return formatTotal({
    total: loads.reduce((total, load) => total + load[what], 0),
    totalIsLowerBound: loads.some((load) => load.isLowerBound && load[what] > 0),
  });
}

interface Props {
  by: 'assignee' | 'group';
  loads: Load[];
  nameOf: (name: string) => string;
  empty: string;
}

function LoadTable({ by, loads, nameOf, empty }: Props) {
  if (loads.length === 0) {
    return (
      <Empty icon={IconChecks} title="All clear">
        {empty}
      </Empty>
    );
  }
  const most = Math.max(1, ...loads.map(({ open }) => open));
  const columns: Column<Load>[] = [
    {
      title: 'Name',
      cell: ({ name, byCause }) => (
        <>
          <RowLink to={path`/?view=all&${by}=${name}`}>{nameOf(name)}</RowLink>
          <Aside>
            {Object.entries(byCause)
              .map(([cause, open]) => `${labelOf(cause)}: ${open}`)
              .join(' · ') || 'Nothing open'}
          </Aside>
        </>
      ),
    },
    {
      title: 'Open',
      width: '28%',
      cell: (load) => (
        <Group wrap="nowrap" gap="xs">
          <Text span inherit fw={550} miw={28}>
            {sum([load], 'open')}
          </Text>
          <Progress value={(100 * load.open) / most} flex={1} aria-hidden />
        </Group>
      ),
    },
    {
      title: 'Overdue',
      numeric: true,
      width: 90,
      cell: (load) => (load.overdue ? sum([load], 'overdue') : '–'),
    },
    {
      title: 'Next deadline',
      width: 170,
      cell: ({ open, nextDue }) => (open ? <TimeLeft due={nextDue} /> : '–'),
    },
  ];
  return <DataTable label={`Load by ${by}`} columns={columns} rows={loads} keyOf={({ name }) => name} />;
}
