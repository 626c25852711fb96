import type { Who } from '@countersign/harness';
import { ACQUIRING, type Fresh } from '../fresh.js';
import { ERRAND, model } from '../models.js';
import { any } from '../store.js';
import { bothSides } from './common.js';
import { form, type Rows } from './rows.js';

const proposal = async (fresh: Fresh) => ({ id: await fresh.proposal() });
const deployment = async (fresh: Fresh) => ({ id: (await fresh.things[0].get('process')).deployments });
const job = (more = {}): Rows[string] => [
  'externalWorker',
  async (fresh) => ({ ...(await fresh.acquiredJob()), ...more }),
];

const caseOf = async ({ store }: Fresh) =>
  (await store.bank.cases({ correlationId: any(store.hits.open) }))[0]?.processInstanceId;

/** The access table asks these lists for one instance. Here they are read whole, by one who sees all and one who sees little. */
const LISTS = [
  ...['process-instances', 'executions', 'activity-instances', 'tasks', 'event-subscriptions'].map((name) => [
    `runtime/${name}`,
  ]),
  ...['process', 'task', 'activity', 'variable'].map((kind) => [
    'history/historic-:kind',
    `${kind}-instances`,
  ]),
  ['management/:kind', 'timer-jobs'],
  ['cases'],
];
const wholeLists = (who: Who): Rows =>
  Object.fromEntries(
    LISTS.map(([path, kind]) => [
      `GET /process-api/${path} (all ${kind ?? 'of them'}, as ${who})`,
      [who, () => ({ kind })],
    ]),
  );

/** Paths under `/process-api`. */
const PROCESS_API: Rows = {
  'POST repository/deployments': ['modeller', () => form(ERRAND)],
  'POST repository/deployments/:id': [
    'supervisor',
    async (fresh) => ({ ...(await proposal(fresh)), action: 'approve' }),
  ],
  'DELETE repository/deployments/:id': ['modeller', proposal],
  'GET repository/changes/:id': ['modeller', proposal],
  'GET repository/deployments/:id': ['modeller', deployment],
  'GET repository/deployments/:id/resources': ['modeller', deployment],
  'GET repository/deployments/:id/resourcedata/:name': [
    'modeller',
    async (fresh) => ({ ...(await deployment(fresh)), name: 'tried.bpmn' }),
  ],
  'GET repository/catalogue/:kind/:key': [
    'modeller',
    () => ({ kind: 'process', key: any(['errand', 'sanctions-review']) }),
  ],
  'PUT repository/process-definitions/:id': [
    'modeller',
    async (fresh) => {
      await fresh.deployed(model('idle', '<endEvent id="step" />'));
      return {
        id: (await fresh.stack.client('modeller').startProcess('idle')).processDefinitionId,
        action: 'suspend',
      };
    },
  ],
  'POST runtime/signals': ['operator', () => ({ signalName: 'closing' })],
  'GET runtime/process-instances (business key)': [
    'auditor',
    ({ store }) => ({ businessKey: any(store.errands) }),
  ],
  'GET runtime/tasks (business key)': [
    'officer',
    ({ store }) => ({ processInstanceBusinessKey: any(store.errands) }),
  ],
  'GET runtime/tasks (offered)': [
    'officer',
    () => ({ candidateOrAssigned: 'officer', includeProcessVariables: true }),
  ],
  'GET history/historic-:kind (business key)': [
    'auditor',
    ({ store }) => ({ kind: 'process-instances', businessKey: any(store.errands) }),
  ],
  'POST query/process-instances (variable)': [
    'auditor',
    () => ({ variables: [{ name: 'count', value: any([2, 4, 6, 8]), operation: 'equals' }] }),
  ],
  'GET cases (open)': ['officer', () => ({ state: 'open' })],
  'GET cases (same party)': ['officer', async (fresh) => ({ decidedOnPartyOf: await caseOf(fresh) })],
  'PUT people/me': ['officer'],
  'GET data/:type': ['auditor', () => ({ type: 'Note' })],
};

export const TASKS: Rows = {
  ...bothSides('tasks'),
  'GET /v1/audit/cases/:id': ['auditor', ({ store }) => ({ id: any(store.hits.decided) })],
  'ConversationService.ListOpenConversations': ['seam'],
  ...Object.fromEntries(
    Object.entries(PROCESS_API).map(([key, row]) => [key.replace(' ', ' /process-api/'), row]),
  ),
  ...wholeLists('auditor'),
  ...wholeLists('clerk'),

  'POST /external-job-api/acquire/jobs': ['externalWorker', (fresh) => fresh.process().then(() => ACQUIRING)],
  'POST /external-job-api/acquire/jobs/:id/complete | POST /external-job-api/unacquire/jobs/:id': job(),
  'POST /external-job-api/acquire/jobs/:id/fail': job({ retries: 1 }),
  'POST /external-job-api/acquire/jobs/:id/bpmnError': job({ errorCode: 'declined' }),
  'POST /external-job-api/unacquire/jobs': job({ id: undefined }),
};
