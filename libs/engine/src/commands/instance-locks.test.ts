import { sketch } from '@countersign/bpmn';
import { eventually } from '@countersign/testing';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import { TestEngines, auditor, gate, operator, serviceTask } from '../testing/test-engines.js';

const { userTasks, event, subProcess, boundary } = sketch;
let t;
beforeAll(async () => {
  t = await TestEngines.open();
});
afterAll(() => t.close());

const catching = (id, name) =>
  `<intermediateCatchEvent id="${id}">${event('signal', name)}</intermediateCatchEvent>`;
const throwing = (id, name) =>
  `<intermediateThrowEvent id="${id}">${event('signal', name)}</intermediateThrowEvent>`;

/** Resolves for everybody once so many have come, and at once for any who come later. */
function meeting(count) {
  const { opened, open } = gate();
  return () => (--count <= 0 && open(), opened);
}

test('requests that wait for slow instances leave the pool to others, and each is served in the end', async () => {
  const key = await t.deploy(userTasks('a', 'b'), serviceTask('slow'), 'start -> a -> slow -> b');
  const ids = await Promise.all(Array.from({ length: 6 }, () => t.start(key)));
  const other = await t.run(userTasks('a', 'b'), 'start -> a -> b');
  const { opened, open } = gate();
  let calls = 0;
  t.work.slow = () => (calls++, opened);
  const node = await t.addNode({}, 12);
  const slow = ids.map(async (id) => t.complete(await t.taskAt(id, 'a'), undefined, {}, node.engine));
  await eventually(() => expect(calls).toBe(6));
  const queued = ids.flatMap((id) =>
    Array.from({ length: 10 }, (_, n) =>
      node.engine.variables.set(operator, id, [{ name: `v${n}`, value: n }]),
    ),
  );
  await t.complete(await t.taskAt(other, 'a'), undefined, {}, node.engine);
  expect(await t.openTasks(other)).toEqual(['b']);
  open();
  await Promise.all([...slow, ...queued]);
  for (const id of ids) expect(await t.engine.variables.list(auditor, id)).toHaveLength(10);
});

test('two instances that signal each other at once both go on', async () => {
  const side = (says, hears) =>
    t.run(
      userTasks('a', 'said', 'heard'),
      serviceTask('meet', 'countersign:optional="true"') + throwing('say', says) + catching('hear', hears),
      'start -> a -> meet -> say -> said',
      'start -> hear -> heard',
    );
  const ids = [await side('ping', 'pong'), await side('pong', 'ping')];
  t.work.meet = meeting(2);
  await Promise.all(ids.map(async (id) => t.complete(await t.taskAt(id, 'a'))));
  for (const id of ids) expect(await t.openTasks(id)).toEqual(['heard', 'said']);
});

test('two handlers that lock records in opposite orders both commit, even if they catch the failure', async () => {
  let records;
  t.work.add = async ({ data }) =>
    void (records = [await data.add('N', { n: 0 }), await data.add('N', { n: 0 })]);
  await t.run(serviceTask('add'), 'start -> add');
  const meet = meeting(2);
  t.work.count = async ({ data, getVariable }) => {
    for (const id of getVariable('back') ? records.toReversed() : records) {
      await data
        .get('N', id)
        .then(({ n }) => data.update('N', id, { n: n + 1 }))
        .catch(() => undefined);
      await meet();
    }
  };
  const key = await t.deploy(serviceTask('count'), 'start -> count');
  await Promise.all([false, true].map((back) => t.start(key, { back })));
  const { data } = await t.engine.list(auditor, 'records', { type: 'N' });
  expect(data.map(({ value }) => value.n)).toEqual([2, 2]);
});

test.each([
  ['fails', ['sent', 'waits'], 0],
  ['succeeds', ['heard', 'sent'], 1],
])('a signal back to its trigger from an optional activity that %s', async (outcome, open, received) => {
  const optional = subProcess(
    'try',
    throwing('answer', `answer ${outcome}`),
    serviceTask('risk'),
    'tryIn -> answer -> risk',
  );
  t.work.risk = () => (outcome === 'fails' ? Promise.reject(new Error('no')) : null);
  await t.deploy(
    `<startEvent id="on">${event('signal', `ask ${outcome}`)}</startEvent>`,
    optional.replace('id="try"', '$& countersign:optional="true"'),
    'on -> try',
  );
  const id = await t.run(
    userTasks('a', 'sent', 'waits', 'heard') + throwing('ask', `ask ${outcome}`),
    boundary('hear', 'waits', event('signal', `answer ${outcome}`)),
    'start -> a -> ask -> sent',
    'start -> waits',
    'hear -> heard',
  );
  await t.complete(await t.taskAt(id, 'a'));
  expect(await t.openTasks(id)).toEqual(open);
  const events = (await t.engine.auditTrail(auditor, id)).entries.flatMap((entry) => entry.events);
  expect(events.filter(({ type }) => type === 'signal-received')).toHaveLength(received);
});

/** The first write of an instance that holds this word loses a deadlock. */
async function loseDeadlockAt(word) {
  await t.db.query(`CREATE SEQUENCE ${word}`);
  await t.db.query(`CREATE FUNCTION ${word}() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
    IF nextval('${word}') = 1 THEN RAISE deadlock_detected; END IF; RETURN NEW; END $$`);
  await t.db.query(`CREATE TRIGGER ${word} BEFORE INSERT OR UPDATE ON instances FOR EACH ROW
    WHEN (NEW.variables::text LIKE '%${word}%') EXECUTE FUNCTION ${word}()`);
}

test('what a signal starts has the same idempotency key after a deadlock, and another for the next signal', async () => {
  await loseDeadlockAt('signalled');
  const keys = [];
  t.work.pay = ({ idempotencyKey }) => void keys.push(idempotencyKey);
  await t.deploy(
    `<startEvent id="on">${event('signal', 'due')}</startEvent>`,
    serviceTask('pay'),
    'on -> pay',
  );
  const send = () => t.engine.events.signal(operator, 'due', [{ name: 'signalled', value: true }]);
  await send();
  await send();
  expect(keys).toEqual([keys[0], keys[0], expect.not.stringContaining(keys[0])]);
});

test('T9: a segment that loses a deadlock after it has committed is not run again', async () => {
  await loseDeadlockAt('late');
  let calls = 0;
  t.work.pay = async ({ commit, setVariable }) => {
    calls++;
    await commit();
    setVariable('late', true);
  };
  const id = await t.run(
    userTasks('a') + serviceTask('pay') + boundary('asked', 'a', event('message', 'pay'), false),
    'start -> a',
    'asked -> pay',
  );
  await expect(t.engine.events.deliver(operator, id, { kind: 'message', name: 'pay' })).rejects.toMatchObject(
    {
      instanceId: id,
      elementId: 'pay',
    },
  );
  expect([calls, await t.rows('deadLetterJobs', id)]).toMatchObject([1, [{ elementId: 'pay' }]]);
});
