import type { RiskRules } from '@countersign/client';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { useClient } from '../api/client.js';
import { DataTable, RowLink, type Column } from '../ui/data-table.js';
import { Panel } from '../ui/panel.js';
import { Unanswered } from '../ui/query-states.js';
import { Moment } from '../ui/time.js';
import { Pager } from '../ui/toolbar.js';

const COLUMNS: Column<RiskRules>[] = [
  {
    title: 'Version',
    width: 120,
    cell: ({ version }) => <RowLink to={`/risk-rules/${version}`}>Version {version}</RowLink>,
  },
  { title: 'Reason', cell: ({ comment }) => comment },
  { title: 'Set by', width: 160, cell: ({ setBy }) => setBy },
  { title: 'Set at', width: 200, optional: true, cell: ({ setAt }) => <Moment at={setAt} /> },
];

export function Versions() {
  const call = useClient();
  const [cursors, setCursors] = useState<string[]>([]);
  const after = cursors.at(-1);
  const query = useQuery({
    queryKey: ['risk-rules', 'versions', after],
    queryFn: () => call((client) => client.riskRules.versions({ after })),
  });
  const next = query.data?.next;
  return (
    <Panel title="Versions" flush>
      {query.data ? (
        <DataTable
          label="Versions"
          columns={COLUMNS}
          rows={query.data.items}
          keyOf={({ version }) => String(version)}
        />
      ) : (
        <Unanswered query={query} what="the versions" />
      )}
      {(next ?? after) && (
        <Pager
          summary="Newest first"
          onPrevious={after ? () => setCursors(cursors.slice(0, -1)) : undefined}
          onNext={next ? () => setCursors([...cursors, next]) : undefined}
        />
      )}
    </Panel>
  );
}
