import { Badge, Button, Group, Kbd, Tabs, Text } from '@mantine/core';
import { IconChecks } from '@tabler/icons-react';
import { Navigate, useSearchParams } from 'react-router';
import type { List, Task } from '../api/shapes.js';
import { Empty } from '../ui/empty.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import classes from './inbox.module.css';
import { TaskTable } from './task-table.js';
import { PAGE_SIZE, VIEWS, formatTotal, useCount, useInboxPage, type View } from './views.js';

export function InboxPage() {
  const [search, setSearch] = useSearchParams();
  const view = VIEWS.find(({ id }) => id === search.get('view')) ?? VIEWS[0];
  const page = Number(/^[1-9]\d{0,5}$/.exec(search.get('page') ?? '')?.[0] ?? 1);
  const query = useInboxPage(view, page);
  const tasks = query.data;

  // Others have finished the work that was on this page.
  if (tasks?.data.length === 0 && page > 1 && !query.isFetching) {
    const last = Math.max(1, Math.min(page - 1, Math.ceil(tasks.total / PAGE_SIZE)));
    return <Navigate replace to={`?view=${view.id}&page=${last}`} />;
  }

  return (
    <Page title="Inbox" summary="The most urgent first. New work appears by itself.">
      <Stale query={query} />
      <Panel flush>
        <Tabs value={view.id} onChange={(id) => setSearch({ view: id ?? view.id })} keepMounted={false}>
          <Tabs.List className={classes.tabs} aria-label="Views">
            {VIEWS.map((each) => (
              <Tabs.Tab key={each.id} value={each.id} rightSection={each.counted && <Count view={each} />}>
                {each.label}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Tabs.Panel value={view.id}>
            {!tasks ? (
              <Unanswered query={query} what="the inbox" />
            ) : tasks.data.length === 0 ? (
              <Empty icon={IconChecks} title="All clear">
                {view.empty}
              </Empty>
            ) : (
              <>
                <TaskTable tasks={tasks.data} />
                <Footer
                  tasks={tasks}
                  page={page}
                  onPage={(to) => setSearch({ view: view.id, page: String(to) })}
                />
              </>
            )}
          </Tabs.Panel>
        </Tabs>
      </Panel>
    </Page>
  );
}

function Count({ view }: { view: View }) {
  const tasks = useCount(view);
  return tasks?.total ? <Badge color={view.counted}>{formatTotal(tasks)}</Badge> : null;
}

function Footer({
  tasks,
  page,
  onPage,
}: {
  tasks: List<Task>;
  page: number;
  onPage: (page: number) => void;
}) {
  const start = (page - 1) * PAGE_SIZE;
  const end = start + tasks.data.length;
  return (
    <Group justify="space-between" px={20} py={10} mih={50}>
      <Text size="xs" c="dimmed">
        <Kbd size="xs">↑</Kbd> <Kbd size="xs">↓</Kbd> to move, <Kbd size="xs">Enter</Kbd> to open
      </Text>
      <Group gap="xs">
        <Text size="sm" c="dimmed">
          {start + 1}–{end} of {formatTotal(tasks)}
        </Text>
        {tasks.total > PAGE_SIZE && (
          <>
            <Button variant="default" size="xs" disabled={page === 1} onClick={() => onPage(page - 1)}>
              Previous
            </Button>
            <Button
              variant="default"
              size="xs"
              disabled={end >= tasks.total}
              onClick={() => onPage(page + 1)}
            >
              Next
            </Button>
          </>
        )}
      </Group>
    </Group>
  );
}
