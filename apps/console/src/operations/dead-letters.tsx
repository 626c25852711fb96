import { path } from '@countersign/client';
import { useProcessApi } from '../api/process-api.js';
import { Aside, type Column } from '../ui/data-table.js';
import { useDeadLetters, type DeadLetter } from './queries.js';
import { sinceColumn, useRetry } from './retry.js';
import { Troubles } from './troubles.js';

const modelOf = ({ processDefinitionId }: DeadLetter) => processDefinitionId.split(':')[0] ?? '';

const COLUMNS: Column<DeadLetter>[] = [
  {
    title: 'Process',
    width: '24%',
    cell: (job) => (
      <>
        {modelOf(job)}
        <Aside>At {job.elementId}</Aside>
      </>
    ),
  },
  { title: 'Cause', cell: ({ exceptionMessage }) => exceptionMessage },
  sinceColumn('Age', ({ createTime }) => createTime),
];

export function DeadLetters() {
  const api = useProcessApi();
  const query = useDeadLetters();
  const retry = useRetry<DeadLetter>({
    label: 'Retry',
    nameOf: (job) => `job ${job.id} of ${modelOf(job)}`,
    async run(job) {
      await api.post(path`management/deadletter-jobs/${job.id}`, { action: 'move' });
      return `The job of ${modelOf(job)} has new attempts. It comes back here if they all fail.`;
    },
  });
  return (
    <Troubles
      title="Dead letters"
      query={query}
      rows={query.data?.data}
      hasMore={!!query.data && query.data.total > query.data.data.length}
      columns={COLUMNS}
      keyOf={({ id }) => id}
      retry={retry}
      none="No job of a process has used up its attempts."
    />
  );
}
