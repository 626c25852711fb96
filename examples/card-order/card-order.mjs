// A saga of your own: two steps with their undos, and a person's approval between them.
// With a stack up, run: node examples/card-order/card-order.mjs
import { execSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { CountersignClient, refuse, serveSaga, z } from 'countersign';

// The local stack hands out addresses and tokens. Elsewhere they come from your own configuration.
const ask = (command) => JSON.parse(execSync(`npx countersign ${command} --json`, { encoding: 'utf8' }));
const { urls } = ask('status');
const as = (user) => new CountersignClient({ urls, token: ask(`token ${user}`).token });

// Stands in for a system of yours, which would keep this in its database. A repeat gets the first answer,
// and an undo leaves a tombstone, so that an attempt which arrives late is refused.
function step(name, answer = () => undefined) {
  const answers = new Map();
  return {
    step: name,
    run({ correlationId, input }) {
      if (!answers.has(correlationId)) answers.set(correlationId, answer(input));
      console.log(`  ${name}`);
      return answers.get(correlationId);
    },
    undo({ correlationId }) {
      answers.set(correlationId, refuse('UNDONE'));
      console.log(`  undo ${name}`);
    },
  };
}

const model = new URL('card-approval.bpmn', import.meta.url);
const deployment = await as('modeller').deploy([
  { name: 'card-approval.bpmn', content: readFileSync(model) },
]);
// A model answers a saga only once a second person has approved it.
await as('modeller-2').approveDeployment(deployment.id);

const worker = await serveSaga(
  {
    name: 'card-order',
    input: z.object({ holder: z.string().max(26), tier: z.enum(['standard', 'metal']) }),
    startableBy: ['client'],
    steps: [
      step('reserveCard', ({ tier }) => (tier === 'metal' ? refuse('OUT-OF-STOCK') : undefined)),
      { approval: 'issue', model: 'card-approval' },
      step('printCard'),
    ],
  },
  { client: as('saga-worker'), temporal: { address: urls.temporal } },
);

// Any service that is granted the saga can start it, and follow it by its CorrelationID.
const client = as('client');
const correlationId = `card-${Date.now()}`;
await client.startSaga('card-order', correlationId, {
  holder: 'EXAMPLE HOLDER',
  tier: process.argv[2] ?? 'standard',
});

for await (const event of client.watchEvents({ saga: 'card-order', after: '0' })) {
  if (event.correlationId !== correlationId) continue;
  console.log(`${correlationId} is ${event.status} ${event.reason ?? ''}`.trim());
  if (event.status === 'in_review') console.log(`Decide it as officer-1 at ${urls.console}`);
  else if (event.status !== 'processing') break;
}
await worker.stop();
