import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { auditor, officer1, openTestSide, operator, person } from './testing/test-side.js';

const client = person('client', 'payments');
const TO_SENDER = { to: 'sender', topics: ['purpose', 'document'] };
const TO_OPERATORS = { to: 'group', group: 'operators', text: 'Has this customer paid them before?' };
let t;

beforeAll(async () => (t = await openTestSide()));
afterAll(() => t.close());

async function ask(key, question, terms = {}) {
  const payment = { creditorName: 'Acme', amount: { value: '12.50', currency: 'EUR' } };
  await t.request(key, { factsJson: JSON.stringify({ cause: 'sanctions-hit', payment }), ...terms });
  const [review] = await t.casesOf(key);
  const taskId = review.tasks[0].id;
  return { ...(await t.engine.questions.ask(officer1, taskId, question)), caseId: review.id, taskId };
}
const awaited = async (caller, key) =>
  (await t.engine.answers.awaited(caller)).data.filter(({ about }) => about.businessKey === key);

test('a sender learns the question and their own payment, and nothing of the case', async () => {
  const { id, caseId } = await ask('sender', TO_SENDER);

  expect(await awaited(client, 'sender')).toEqual([
    {
      id,
      askedAt: expect.any(Date),
      askedBy: null,
      group: null,
      lines: ['What is this payment for?', 'Please attach the invoice or the contract.'],
      about: { businessKey: 'sender', counterparty: 'Acme', amount: '12.50', currency: 'EUR' },
    },
  ]);
  await expect(t.engine.activity(client, caseId)).rejects.toThrow('Could not find');
  expect(await awaited(person('client-2', 'payments'), 'sender')).toEqual([]);
  await expect(t.engine.answers.give(operator, id, { text: 'Not mine' })).rejects.toThrow('Could not find');
});

test('of two answers at once one is kept, with its file, in the case and its audit trail', async () => {
  const { id, caseId } = await ask('answered', TO_SENDER);
  const answer = { text: 'A mixer', file: { name: 'invoice.pdf', content: Buffer.from('%PDF') } };
  const given = await Promise.allSettled(
    [t.side, t.other].map(({ engine }) => engine.answers.give(client, id, answer)),
  );

  expect(given.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
  expect((await t.engine.activity(officer1, caseId)).questions).toMatchObject([
    { state: 'answered', answer: 'A mixer', closedBy: 'client', fileName: 'invoice.pdf' },
  ]);
  expect(await t.engine.questions.file(auditor, id)).toEqual(answer.file);
  await expect(t.engine.questions.file(person('lender', 'lending'), id)).rejects.toThrow('Could not find');
  const trail = await t.engine.auditTrail(auditor, caseId);
  expect(trail.entries.at(-1)).toMatchObject({ actor: 'client', events: [{ type: 'question-answered' }] });
  expect(trail.whole).toBe(true);
});

test('a question to a group is hidden from a member who sent the payment', async () => {
  const { id } = await ask('group', TO_OPERATORS);
  const sender = person('client', 'payments', 'operators');

  expect(await awaited(operator, 'group')).toMatchObject([
    { askedBy: 'officer-1', lines: [TO_OPERATORS.text] },
  ]);
  expect(await awaited(sender, 'group')).toEqual([]);
  await expect(t.engine.answers.give(sender, id, { text: 'Yes' })).rejects.toThrow('Could not find');
});

test('nobody writes to the payers as a group, or to a model that sent a payment', async () => {
  await expect(ask('payers', { ...TO_OPERATORS, group: 'payments' })).rejects.toThrow('must be one of');
  await expect(ask('model', TO_SENDER, { initiator: 'model:loan' })).rejects.toThrow('no person started');
});

test.each([
  ['is withdrawn', ({ taskId, id }) => t.engine.questions.withdraw(officer1, taskId, id)],
  ['outlasts its review', (_, key) => t.withdraw(key)],
])('a question that %s takes no answer', async (key, close) => {
  const asked = await ask(key, TO_SENDER);
  await close(asked, key);

  expect(await awaited(client, key)).toEqual([]);
  await expect(t.engine.answers.give(client, asked.id, { text: 'Late' })).rejects.toThrow('needs no answer');
});

test('a case may have 20 questions', async () => {
  const { taskId } = await ask('curious', TO_OPERATORS);
  const again = () => t.engine.questions.ask(officer1, taskId, TO_OPERATORS);
  await Promise.all(Array.from({ length: 19 }, again));
  await expect(again()).rejects.toMatchObject({ kind: 'conflict', message: 'A case may have 20 questions.' });
});
