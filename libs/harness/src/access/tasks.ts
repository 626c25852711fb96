import { newId } from '../bank.js';
import type { Who } from '../walk/callers.js';
import type { Ids } from '../walk/things.js';
import { AUDITORS, BOTH_SIDES } from './common.js';
import { ANYBODY, NO_TOKEN, find, may, only, sending, spend, type Rule, type Table } from './rules.js';

const OVERSEERS = ['supervisor', 'operator', 'auditor'] as const;
const PROCESS_READERS = ['clerk', 'modeller', ...OVERSEERS] as const;
/** Neither the payer, who would be tipped off, nor a modeller. */
const REVIEW_READERS = ['officer', ...OVERSEERS] as const;
const REVIEWERS = ['officer', 'supervisor'] as const;
const MAINTAINERS = ['modeller', 'operator'] as const;
const APPROVERS = ['modeller', 'supervisor'] as const;
const WORKERS = ['externalWorker', 'operator'] as const;
const NOBODY = [] as const;

type Ask = Rule['request'];

const MODEL_READERS = only(['modeller', ...OVERSEERS]);
const read = (ask?: Ask) => [may('process', PROCESS_READERS, ask), may('review', REVIEW_READERS, ask)];
const READ = read();
const listed = (ask: Ask) => [
  find('instance', 'process', PROCESS_READERS, ask),
  find('instance', 'review', REVIEW_READERS, ask),
];
const byQuery = (filter: string, kind = '') =>
  listed(({ instance = '' }) => ({ params: { kind }, query: `${filter}=${instance}` }));
const byBody = (filter: string, kind = '') =>
  listed(({ instance }) => ({ params: { kind }, body: { [filter]: instance } }));
const change = (process: readonly Who[], review: readonly Who[], ask?: Ask) => [
  spend('process', process, ask),
  spend('review', review, ask),
];
const add = (ask: Ask) => [may('process', ['clerk', 'supervisor'], ask), may('review', REVIEWERS, ask)];

const HISTORIES = ['process-instances', 'task-instances', 'activity-instances', 'variable-instances'];
const newVariable = () => ({ body: [{ name: `v${newId().slice(0, 8)}`, value: 1 }] });
const own = () => ({ params: { name: 'own' }, body: { name: 'own', value: 2 } });
const link = () => ({ params: { family: 'groups', name: 'seniors', type: 'candidate' } });
const timer = (ids: Ids) => ({ params: { kind: 'timer-jobs', id: ids.timer ?? '' } });
const sameVersion = (ids: Ids) => ({ body: { toProcessDefinitionId: ids['process-definitions'] } });
const WORKER = only(WORKERS, { workerId: 'none', topic: 'none', lockDuration: 'PT1M' });
const DECISION = [
  { name: 'decision', value: 'reject' },
  { name: 'reason', value: 'Checked' },
];

const variablesOf = (path: string): Table => ({
  [`GET ${path}`]: READ,
  [`POST ${path}`]: [may('process', MAINTAINERS, newVariable), may('review', NOBODY, newVariable)],
  [`PUT ${path}`]: [may('process', MAINTAINERS, newVariable), may('review', NOBODY, newVariable)],
  [`DELETE ${path}`]: change(MAINTAINERS, NOBODY),
  [`GET ${path}/:name`]: may('process', PROCESS_READERS),
  [`PUT ${path}/:name`]: may('process', MAINTAINERS, sending({ name: 'note', value: 'changed' })),
  [`DELETE ${path}/:name`]: spend('process', MAINTAINERS),
});

/** Paths under `/process-api`. */
const PROCESS_API: Table = {
  'POST repository/deployments': only(['modeller']),
  'POST repository/deployments/:id': [{ action: 'approve' }, { action: 'refuse', reason: 'No' }].map((body) =>
    only(APPROVERS, body),
  ),
  'DELETE repository/deployments/:id': only(['modeller']),
  'GET repository/deployments': MODEL_READERS,
  'GET repository/deployments/:id': MODEL_READERS,
  'GET repository/deployments/:id/resources': MODEL_READERS,
  'GET repository/deployments/:id/resourcedata/:name': MODEL_READERS,
  'GET repository/decisions': MODEL_READERS,
  'GET repository/catalogue': MODEL_READERS,
  'GET repository/catalogue/:kind/:key': MODEL_READERS,
  'GET repository/changes': MODEL_READERS,
  'GET repository/changes/:id': MODEL_READERS,
  'GET repository/process-definitions': MODEL_READERS,
  'GET repository/process-definitions/:id': [
    may('process', PROCESS_READERS),
    may('review', ['modeller', ...REVIEW_READERS]),
  ],
  'GET repository/process-definitions/:id/resourcedata': [
    may('process', PROCESS_READERS),
    may('review', ['modeller', ...REVIEW_READERS]),
  ],
  'GET repository/process-definitions/:id/start-form': may('process', PROCESS_READERS),
  'PUT repository/process-definitions/:id': [
    only(MAINTAINERS, { action: 'activate' }),
    may('review', NOBODY, sending({ action: 'suspend' })),
  ],
  'GET startable-definitions': find('process-definitions', 'process', ['clerk', 'modeller']),

  'POST runtime/process-instances': [
    may('process', ['clerk', 'modeller'], sending({ processDefinitionKey: 'tried' })),
    may('review', NOBODY, (ids) => ({ body: { processDefinitionId: ids['process-definitions'] } })),
  ],
  'GET runtime/process-instances': byQuery('id'),
  'POST query/process-instances': byBody('id'),
  'GET runtime/process-instances/:id': READ,
  'PUT runtime/process-instances/:id': change(
    MAINTAINERS,
    ['supervisor', 'operator'],
    sending({ action: 'suspend' }),
  ),
  'DELETE runtime/process-instances/:id': change(MAINTAINERS, ['supervisor', 'operator']),
  'POST runtime/process-instances/:id/evaluate-conditions': [
    may('process', MAINTAINERS),
    may('review', NOBODY),
  ],
  'POST runtime/process-instances/:id/change-state': change(
    MAINTAINERS,
    NOBODY,
    sending({ cancelActivityIds: ['check'], startActivityIds: ['check'] }),
  ),
  'POST runtime/process-instances/:id/validate-migration': [
    may('process', MAINTAINERS, sameVersion),
    may('review', ['operator'], sameVersion),
  ],
  'POST runtime/process-instances/:id/migrate': [
    may('process', MAINTAINERS, sameVersion),
    may('review', ['operator'], sameVersion),
  ],
  ...variablesOf('runtime/process-instances/:id/variables'),
  ...variablesOf('runtime/executions/:id/variables'),
  'GET runtime/executions': byQuery('processInstanceId'),
  'POST query/executions': byBody('processInstanceId'),
  'GET runtime/executions/:id': READ,
  'PUT runtime/executions/:id': [
    spend('process', MAINTAINERS, ({ waiting = '' }) => ({
      params: { id: waiting },
      body: { action: 'messageEventReceived', messageName: 'go' },
    })),
    may('review', NOBODY, sending({ action: 'trigger' })),
  ],
  'POST runtime/signals': only(MAINTAINERS, { signalName: 'none' }),
  'GET runtime/activity-instances': byQuery('processInstanceId'),
  'POST query/activity-instances': byBody('processInstanceId'),
  'GET runtime/event-subscriptions': find('instance', 'process', PROCESS_READERS, ({ instance = '' }) => ({
    query: `processInstanceId=${instance}`,
  })),
  'GET runtime/event-subscriptions/:id': may('process', PROCESS_READERS),

  'GET runtime/tasks': byQuery('processInstanceId'),
  'POST query/tasks': byBody('processInstanceId'),
  'GET runtime/tasks/:id': READ,
  'POST runtime/tasks/:id': [
    spend('process', ['clerk'], sending({ action: 'claim' })),
    spend('process', ['clerk'], sending({ action: 'complete' })),
    spend('review', REVIEWERS, sending({ action: 'complete', variables: DECISION })),
  ],
  'PUT runtime/tasks/:id': [
    may('process', ['clerk', 'supervisor'], sending({ priority: 7 })),
    may('review', ['supervisor'], sending({ priority: 7 })),
  ],
  'GET runtime/tasks/:id/form': may('process', PROCESS_READERS, ({ withForm = '' }) => ({
    params: { id: withForm },
  })),
  'GET runtime/tasks/:id/variables': READ,
  'POST runtime/tasks/:id/variables': [
    may('process', ['clerk'], newVariable),
    may('review', NOBODY, newVariable),
  ],
  'DELETE runtime/tasks/:id/variables': change(['clerk'], NOBODY),
  'GET runtime/tasks/:id/variables/:name': may('process', PROCESS_READERS),
  'PUT runtime/tasks/:id/variables/:name': may('process', ['clerk'], own),
  'DELETE runtime/tasks/:id/variables/:name': spend('process', ['clerk'], own),
  'GET runtime/tasks/:id/draft': [may('process', ['clerk']), may('review', ['officer'])],
  'PUT runtime/tasks/:id/draft': change(['clerk'], REVIEWERS, sending({ variables: [] })),
  // It is only ever the caller's own that goes.
  'DELETE runtime/tasks/:id/draft': spend('process', PROCESS_READERS),
  'GET runtime/tasks/:id/identitylinks': READ,
  'GET runtime/tasks/:id/identitylinks/:family': read(link),
  'GET runtime/tasks/:id/identitylinks/:family/:name/:type': may('process', PROCESS_READERS, link),
  'POST runtime/tasks/:id/identitylinks': change(
    ['supervisor'],
    NOBODY,
    sending({ type: 'candidate', group: 'others' }),
  ),
  'DELETE runtime/tasks/:id/identitylinks/:family/:name/:type': spend('process', ['supervisor'], link),
  'POST runtime/tasks/:task/comments': add(sending({ message: 'Seen' })),
  'GET runtime/tasks/:task/comments': READ,
  'GET runtime/tasks/:task/comments/:id': READ,
  'DELETE runtime/tasks/:task/comments/:id': change(['clerk'], NOBODY),
  'POST runtime/tasks/:task/attachments': add(
    sending({ name: 'Invoice', externalUrl: 'https://files.example/1' }),
  ),
  'GET runtime/tasks/:task/attachments': READ,
  'GET runtime/tasks/:task/attachments/:id': READ,
  'GET runtime/tasks/:task/attachments/:id/content': READ,
  'DELETE runtime/tasks/:task/attachments/:id': change(['clerk'], NOBODY),

  'POST runtime/tasks/:task/questions': may(
    'review',
    REVIEWERS,
    sending({ to: 'sender', topics: ['funds'] }),
  ),
  'DELETE runtime/tasks/:task/questions/:id': spend('review', REVIEWERS),
  'GET questions': find('questions', 'review', ['payer']),
  'POST questions/:id/answer': spend('review', ['payer'], sending({ text: 'For flour' })),
  'GET questions/:id/file': may('review', REVIEW_READERS, ({ answered = '' }) => ({
    params: { id: answered },
  })),

  'GET cases': find('instance', 'review', REVIEW_READERS, ({ correlationId = '' }) => ({
    query: `businessKey=${correlationId}`,
  })),
  'GET cases/:id': may('review', REVIEW_READERS),
  'GET activity/:instanceId': READ,
  'GET inbox': find('tasks', 'review', REVIEWERS, () => ({ query: 'size=100' })),
  'POST inbox/next': { ...find('"task":{', 'review', ['clerk', ...REVIEWERS]), spends: true },
  'GET inbox/load': only(['supervisor', 'auditor']),
  // It notes only the caller's own name and roles.
  'PUT people/me': ANYBODY,
  'GET people': find('"officer"', 'process', ['modeller', ...REVIEW_READERS]),
  // It says only "look again".
  'GET changes': ANYBODY,

  'GET management/:kind': find('timer', 'process', PROCESS_READERS, (ids) => ({
    ...timer(ids),
    query: `processInstanceId=${ids.instance ?? ''}`,
  })),
  'GET management/:kind/:id': may('process', PROCESS_READERS, timer),
  'GET management/:kind/:id/exception-stacktrace': may('failure', PROCESS_READERS),
  'POST management/:kind/:id': spend('process', ['operator'], (ids) => ({
    ...timer(ids),
    body: { action: 'execute' },
  })),

  'GET history/historic-:kind': HISTORIES.flatMap((kind) => byQuery('processInstanceId', kind)),
  'POST query/historic-:kind': HISTORIES.flatMap((kind) => byBody('processInstanceId', kind)),
  'GET history/historic-process-instances/:id': READ,
  'GET history/historic-process-instances/:id/audit': READ,
  'GET history/historic-task-instances/:id': READ,
  'DELETE history/historic-process-instances/:id': [
    spend('endedProcess', MAINTAINERS),
    spend('endedReview', NOBODY),
  ],
  'GET data/:type': MODEL_READERS,
};

export const TASKS: Table = {
  ...BOTH_SIDES,
  'GET /*': NO_TOKEN,
  'GET /console-config.json': NO_TOKEN,
  'GET /v1/audit/cases/:id': AUDITORS,
  'ConversationService.ListOpenConversations': only(['seam']),

  ...Object.fromEntries(
    Object.entries(PROCESS_API).map(([name, row]) => [name.replace(' ', ' /process-api/'), row]),
  ),

  'GET /external-job-api/jobs': find(
    'jobs',
    'process',
    ['externalWorker', ...PROCESS_READERS],
    ({ instance = '' }) => ({ query: `processInstanceId=${instance}` }),
  ),
  'GET /external-job-api/jobs/:id': may('process', ['externalWorker', ...PROCESS_READERS]),
  'POST /external-job-api/acquire/jobs': WORKER,
  'POST /external-job-api/acquire/jobs/:id/complete': WORKER,
  'POST /external-job-api/acquire/jobs/:id/bpmnError': WORKER,
  'POST /external-job-api/acquire/jobs/:id/fail': WORKER,
  'POST /external-job-api/unacquire/jobs': WORKER,
  'POST /external-job-api/unacquire/jobs/:id': WORKER,
};
