import { newId } from '@countersign/harness';
import { digestOfFacts } from '@countersign/seam';
import { eventually } from '@countersign/testing';
import { afterAll, afterEach, beforeAll, describe, expect } from '@jest/globals';
import { RIG_START_MS, Rig } from '../rig/rig.js';
import { TRANSPORTS, transportSettings } from '../rig/transports.js';
import { Wire } from '../rig/wire.js';
import loans from './journeys/loans.journey.js';
import redelivery from './journeys/redelivery.journey.js';
import refusedMessages from './journeys/refused-messages.journey.js';
import reviews from './journeys/reviews.journey.js';
import { OFFICERS } from './testing/messages.js';
import { FUNDING } from './testing/models.js';

const GRANTS = Object.fromEntries(
  ['loan', 'looping', 'early', 'unseen'].map((model) => [model, { sagas: ['payment'], accounts: [FUNDING] }]),
);

describe.each(TRANSPORTS)('the seam over %s', (transport) => {
  let rig, bank, wire, operator;
  const shared = { transport };

  beforeAll(async () => {
    rig = await Rig.start(() => ({ ...transportSettings(transport), MODEL_GRANTS: JSON.stringify(GRANTS) }));
    ({ bank } = rig);
    operator = bank.as('operator');
    wire = new Wire(rig);
    Object.assign(shared, { rig, bank, wire, operator });
    await wire.record();
    await bank.account('20000', { id: FUNDING });
  }, RIG_START_MS);
  afterEach(async () => expect(await bank.breaks()).toEqual([]));
  afterAll(async () => {
    await wire?.close();
    await rig?.stop();
  });

  const outcome = async (order) => [(await bank.ended(order)).status, await bank.money(order)];
  const cancel = (order) => bank.as('client').cancelPayment(order.correlationId);
  const caseOf = (order, expected) =>
    eventually(async () => expect(await bank.cases(order)).toMatchObject(expected));
  const alertsOn = async ({ correlationId }) =>
    (await operator.listAlerts('payments')).items.filter((alert) => alert.correlationId === correlationId);
  const tasksOf = async (order) =>
    (await bank.openTasks(order)).map(({ taskDefinitionKey }) => taskDefinitionKey);
  const balanceOf = async (id) => (await operator.getAccount(id)).booked.value;

  async function deploy(file) {
    const { id } = await bank.as('modeller').deploy([file]);
    await bank.as('modeller-2').approveDeployment(id);
  }

  async function startProcess(key, variables) {
    const process = { correlationId: newId() };
    process.id = (await bank.as('lender').startProcess(key, process.correlationId, variables)).id;
    return process;
  }

  /** The decision that the engine would send for the order's first review, with `change` made to it. */
  async function decisionOn({ correlationId }, change = {}) {
    const [{ step, body }] = await wire.sent('saga', correlationId);
    const votes = OFFICERS.map((subject) => ({
      subject,
      decision: change.outcome ?? 'approve',
      groups: ['compliance'],
      ticked: [],
    }));
    const value = { outcome: 'approve', votes, factsDigest: digestOfFacts(body.value.factsJson), ...change };
    return { correlationId, step, body: { $case: 'processDecided', value } };
  }

  Object.assign(shared, {
    outcome,
    cancel,
    caseOf,
    alertsOn,
    tasksOf,
    balanceOf,
    deploy,
    startProcess,
    decisionOn,
  });

  // Redelivery comes last, since it sends every message of the others again.
  for (const journey of [reviews, refusedMessages, loans, redelivery]) journey(shared);
});
