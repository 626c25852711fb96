import { Button, FileButton } from '@mantine/core';
import { IconListDetails } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useRef } from 'react';
import { useAction } from '../api/action.js';
import { useClient } from '../api/client.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { DataTable } from '../ui/data-table.js';
import { Empty } from '../ui/empty.js';
import { Failure, Notice } from '../ui/notice.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { ScreeningFrame } from './screening-frame.js';
import { VERSION_COLUMNS, pathOfVersion } from './versions.js';

export function ListsPage() {
  const { person } = useSignedIn();
  const call = useClient();
  const resetPicker = useRef<() => void>(null);
  const query = useQuery({
    queryKey: ['screening', 'lists'],
    queryFn: () => call(({ screening }) => screening.lists()),
  });
  const load = useAction((files: File[]) =>
    call(({ screening }) => screening.importLists(files.map((content) => ({ name: content.name, content })))),
  );
  const choose = (files: File[]) => {
    if (files.length > 0) load.mutate(files, { onSettled: () => resetPicker.current?.() });
  };
  const importButton = holds(person, Roles.operators) && (
    <FileButton multiple resetRef={resetPicker} onChange={choose}>
      {(props) => (
        <Button {...props} loading={load.isPending}>
          Import lists
        </Button>
      )}
    </FileButton>
  );

  return (
    <ScreeningFrame actions={importButton}>
      <Stale query={query} />
      <Failure error={load.error} />
      {load.data?.items.map(({ list: { source, version, state, heldBecause = '' }, warnings }) => (
        <Notice
          key={source}
          tone={state === 'waiting' || warnings.length > 0 ? 'yellow' : 'green'}
          title={`Version ${version} of ${source} ${state === 'waiting' ? 'waits for a supervisor' : 'is in force'}`}
        >
          {[state === 'waiting' ? heldBecause : '', ...warnings].join(' ').trim()}
        </Notice>
      ))}
      {query.data?.problems.map(({ source, problem }) => (
        <Notice key={source} tone="red" role="alert" title="Payments are waiting for a list">
          {source ? `The required list ${source} is ${problem}.` : 'No list is loaded.'} They go on once an
          operator imports it.
        </Notice>
      ))}
      <Panel flush>
        {!query.data ? (
          <Unanswered query={query} what="the lists" />
        ) : query.data.items.length === 0 ? (
          <Empty icon={IconListDetails} title="No list is loaded">
            An operator imports OFAC’s SDN files, the UN’s consolidated list, or a CSV file of the bank’s own.
          </Empty>
        ) : (
          <DataTable label="Lists" columns={VERSION_COLUMNS} rows={query.data.items} keyOf={pathOfVersion} />
        )}
      </Panel>
    </ScreeningFrame>
  );
}
