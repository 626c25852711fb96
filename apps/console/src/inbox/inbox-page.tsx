import { Badge, Button, Kbd, Tabs } from '@mantine/core';
import { IconChecks, IconFilterOff } from '@tabler/icons-react';
import { useEffect, useEffectEvent } from 'react';
import { useLocation } from 'react-router';
import { formatTotal } from '../format/count.js';
import { AwaitedAnswers } from '../questions/awaited.js';
import { StartButton } from '../start/startable.js';
import { useAddressState } from '../ui/address-state.js';
import { Empty } from '../ui/empty.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { Pager } from '../ui/toolbar.js';
import { Filters } from './filters.js';
import {
  DEFAULTS,
  NO_FILTERS,
  PAGE_SIZE,
  SORTS,
  VIEWS,
  useInbox,
  type Choices,
  type Inbox,
} from './inbox-query.js';
import { lastPlace } from './last-place.js';
import { NextCase } from './next-case.js';
import { TaskTable } from './task-table.js';

export function InboxPage() {
  const [address, setAddress] = useAddressState(DEFAULTS);
  const view = VIEWS.find(({ id }) => id === address.view) ?? VIEWS[0];
  const sort = SORTS.find(({ value }) => value === address.sort) ?? SORTS[0];
  const page = Number(/^[1-9]\d{0,2}$/.exec(address.page)?.[0] ?? 1);
  const choices = { ...address, view: view.id, sort: sort.value, page: String(page) };
  const choose = (changes: Partial<Choices>) => setAddress({ page: '1', ...changes });
  const query = useInbox(choices);
  const inbox = query.data;

  const { search } = useLocation();
  useEffect(() => lastPlace.remember(search), [search]);

  // Others have finished the work that was on this page.
  const isPastEnd = inbox?.data.length === 0 && page > 1 && !query.isPlaceholderData;
  const turnBack = useEffectEvent(() => choose({}));
  useEffect(() => {
    // The address changes synchronously, which React does not allow inside an effect.
    if (isPastEnd) queueMicrotask(() => turnBack());
  }, [isPastEnd]);

  const actions = (
    <>
      <StartButton />
      <NextCase cause={choices.cause} />
    </>
  );
  return (
    <Page title="Inbox" actions={actions}>
      <Stale query={query} />
      <AwaitedAnswers />
      <Panel flush>
        <Tabs value={view.id} onChange={(id) => choose({ view: id ?? view.id, assignee: '', group: '' })}>
          <Tabs.List px={8} aria-label="Views">
            {VIEWS.map(({ id, label }, index) => (
              <Tabs.Tab
                key={id}
                value={id}
                aria-keyshortcuts={`${index + 1}`}
                rightSection={<Count of={id} inbox={inbox} />}
              >
                {label}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <Tabs.Panel value={view.id} aria-busy={query.isPlaceholderData}>
            <Filters choices={choices} causes={inbox?.causes ?? []} choose={choose} />
            {!inbox ? (
              <Unanswered query={query} what="the inbox" />
            ) : inbox.data.length === 0 ? (
              <Nothing choices={choices} says={view.empty} onClear={() => choose(NO_FILTERS)} />
            ) : (
              <>
                <TaskTable tasks={inbox.data} sort={sort.value} onSort={(by) => choose({ sort: by })} />
                <Foot inbox={inbox} page={page} onPage={(to) => choose({ page: String(to) })} />
              </>
            )}
          </Tabs.Panel>
        </Tabs>
      </Panel>
    </Page>
  );
}

function Count({ of, inbox }: { of: string; inbox: Inbox | undefined }) {
  const count = inbox?.counts[of];
  return count?.total ? <Badge color={of === 'overdue' ? 'red' : 'gray'}>{formatTotal(count)}</Badge> : null;
}

function Nothing({ choices, says, onClear }: { choices: Choices; says: string; onClear: () => void }) {
  if (!(choices.search || choices.cause || choices.assignee || choices.group)) {
    return (
      <Empty icon={IconChecks} title="All clear">
        {says}
      </Empty>
    );
  }
  const clear = (
    <Button variant="default" onClick={onClear}>
      Clear the filters
    </Button>
  );
  return (
    <Empty icon={IconFilterOff} title="No task matches" action={clear}>
      The search finds a name, an account, an amount, a reference or a word of the remittance text.
    </Empty>
  );
}

function Foot({ inbox, page, onPage }: { inbox: Inbox; page: number; onPage: (page: number) => void }) {
  const start = (page - 1) * PAGE_SIZE;
  const end = start + inbox.data.length;
  const hint = (
    <>
      <Kbd size="xs">j</Kbd> <Kbd size="xs">k</Kbd> move, <Kbd size="xs">n</Kbd> takes the next case,{' '}
      <Kbd size="xs">?</Kbd> lists all keys
    </>
  );
  return (
    <Pager
      summary={`${start + 1}–${end} of ${formatTotal(inbox)}`}
      hint={hint}
      onPrevious={page > 1 ? () => onPage(page - 1) : undefined}
      onNext={end < inbox.total ? () => onPage(page + 1) : undefined}
    />
  );
}
