import { caseListing } from '@countersign/cases';
import { LISTS, inboxQuery, nextTaskRequest, type ListName } from '@countersign/engine';
import type { ApiDescription, RequestSchemas } from '@countersign/http';
import { answering } from './cases/questions.controller.js';
import { FLOWABLE_PATHS, flowableError } from './flowable/flowable-error.filter.js';
import { variable, variables } from './flowable/variables.js';
import { HISTORY_LISTS } from './history/history.controller.js';
import { JOB_LISTS } from './jobs/jobs.controller.js';
import { proposal } from './repository/deployments.controller.js';
import { described, linked } from './tasks/task-notes.controller.js';

type Requests = Record<string, RequestSchemas>;

const listed = (path: string, list: ListName): Requests => ({
  [`GET /process-api/${path}`]: { query: LISTS[list].schema },
});

/** The same list, with its filters in a body. */
function queried(family: string, name: string, list: ListName): Requests {
  const { schema } = LISTS[list];
  const paging = schema.pick({ start: true, size: true, sort: true, order: true });
  return {
    ...listed(`${family}/${name}`, list),
    [`POST /process-api/query/${name}`]: { query: paging, body: schema },
  };
}

function variablesOf(owner: string): Requests {
  const path = `/process-api/runtime/${owner}/:id/variables`;
  const list = { body: variables.min(1) };
  return { [`POST ${path}`]: list, [`PUT ${path}`]: list };
}

function requests(): Requests {
  const deployment = proposal.omit({ files: true });
  const parts: Requests[] = [
    listed('repository/deployments', 'deployments'),
    listed('repository/process-definitions', 'definitions'),
    listed('repository/decisions', 'decisions'),
    listed('repository/catalogue', 'models'),
    listed('repository/changes', 'changes'),
    listed('runtime/event-subscriptions', 'subscriptions'),
    listed('data/:type', 'records'),
    queried('runtime', 'process-instances', 'runningInstances'),
    queried('runtime', 'executions', 'executions'),
    queried('runtime', 'activity-instances', 'runningActivities'),
    queried('runtime', 'tasks', 'openTasks'),
    ...[...HISTORY_LISTS].map(([kind, list]) => queried('history', `historic-${kind}`, list)),
    ...[...JOB_LISTS].map(([kind, list]) => listed(`management/${kind}`, list)),
    ...['process-instances', 'executions', 'tasks'].map(variablesOf),
    {
      'POST /process-api/repository/deployments': { query: deployment, form: deployment },
      'PUT /process-api/runtime/tasks/:id/variables/:name': { body: variable },
      'POST /process-api/runtime/tasks/:task/attachments': { body: linked, form: described.partial() },
      'POST /process-api/questions/:id/answer': { body: answering, form: answering },
      'GET /process-api/cases': { query: caseListing.schema },
      'GET /process-api/inbox': { query: inboxQuery },
      'POST /process-api/inbox/next': { body: nextTaskRequest },
      'GET /external-job-api/jobs': { query: LISTS.externalJobs.schema },
    },
  ];
  return Object.fromEntries(parts.flatMap((part) => Object.entries(part)));
}

export const TASK_API: ApiDescription = {
  service: 'tasks',
  title: 'Countersign: processes and tasks',
  requests,
  otherErrors: { paths: FLOWABLE_PATHS, schema: flowableError },
};
