import { ApiError, type Screening, type WatchlistVersion } from '@countersign/client';
import { Button } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useParams } from 'react-router';
import { useClient } from '../api/client.js';
import { Roles, holds } from '../session/person.js';
import { useSignedIn } from '../session/signed-in.js';
import { Notice } from '../ui/notice.js';
import { Page } from '../ui/page.js';
import { Panel } from '../ui/panel.js';
import { Stale, Unanswered } from '../ui/query-states.js';
import { ReasonDialog } from '../ui/reason-dialog.js';
import { Difference } from './difference.js';
import { PagedTable } from './paged-table.js';
import { VERSION_COLUMNS, VersionState } from './versions.js';

export function VersionPage() {
  const { source = '', version = '' } = useParams();
  const call = useClient();
  const query = useQuery({
    queryKey: ['screening', 'version', source, version],
    queryFn: () => call(({ screening }) => findVersion(screening, source, Number(version))),
  });
  const list = query.data;
  return (
    <Page
      title={`${source}, version ${version}`}
      back={{ to: '/screening', label: 'Back to the lists' }}
      summary={list && <VersionState state={list.state} />}
      actions={list?.state === 'waiting' && <Decide list={list} />}
    >
      <Stale query={query} />
      {!list ? (
        <Panel flush>
          <Unanswered query={query} what="this version" />
        </Panel>
      ) : (
        <>
          {list.state === 'waiting' && (
            <Notice tone="yellow" title="This version waits for a compliance supervisor">
              {list.heldBecause} Until it is approved, payments are screened against the version before it.
            </Notice>
          )}
          {list.decidedBy && (
            <Notice
              tone="gray"
              title={`${list.state === 'refused' ? 'Refused' : 'Approved'} by ${list.decidedBy}`}
            >
              {list.reason}
            </Notice>
          )}
          <Difference key={`${source}@${version}`} list={list} />
          <Panel title="All versions" flush>
            <PagedTable<WatchlistVersion>
              what="the versions"
              filter={source}
              load={(screening, last, limit) =>
                screening.versions(source, { before: last ? Number(last) : undefined, limit })
              }
              keyOf={(each) => String(each.version)}
              columns={VERSION_COLUMNS}
              empty={null}
            />
          </Panel>
        </>
      )}
    </Page>
  );
}

async function findVersion(screening: Screening, source: string, version: number): Promise<WatchlistVersion> {
  const [found] = (await screening.versions(source, { before: version + 1, limit: 1 })).items;
  if (found?.version === version) return found;
  throw new ApiError(404, `The list ${source} has no such version.`, []);
}

function Decide({ list }: { list: WatchlistVersion }) {
  const { person } = useSignedIn();
  const call = useClient();
  const [approve, setApprove] = useState<boolean>();
  if (!holds(person, Roles.supervisors)) return null;
  return (
    <>
      <Button variant="default" onClick={() => setApprove(false)}>
        Refuse
      </Button>
      {person.subject !== list.loadedBy && <Button onClick={() => setApprove(true)}>Approve</Button>}
      {approve !== undefined && (
        <ReasonDialog
          title={`${approve ? 'Approve' : 'Refuse'} version ${list.version}`}
          submitLabel={approve ? 'Put in force' : 'Turn it down'}
          act={(reason) => call(({ screening }) => screening.decide(list, { approve, reason }))}
          onClose={() => setApprove(undefined)}
        >
          {approve
            ? 'From now on, the names that it drops raise no hit.'
            : 'The version in force stays, and the names that this one adds are not screened for.'}
        </ReasonDialog>
      )}
    </>
  );
}
