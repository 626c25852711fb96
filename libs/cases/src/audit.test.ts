import { generateKeyPairSync } from 'node:crypto';
import { AuditKeys, AuditTrail, faultOf } from '@countersign/audit';
import { afterAll, afterEach, beforeAll, expect, test } from '@jest/globals';
import { exportCase } from './case-export.js';
import { auditor, officer1, officer2, openTestSide } from './testing/test-side.js';

const TABLES = [
  'audit_entries',
  'audit_checkpoints',
  'instances',
  'cases',
  'task_notes',
  'resources',
  'deployments',
];
let t, db, audit, id;

/** As the database's superuser, with the triggers lifted. */
const force = (statements) =>
  db.transaction((tx) => {
    tx.send('SET LOCAL session_replication_role = replica');
    return tx.query(statements.replaceAll('$id', `'${id}'`));
  });

beforeAll(async () => {
  t = await openTestSide();
  ({ db } = t.side);
  ({ audit } = t.engine);
  await t.request('held');
  const [{ tasks, ...found }] = await t.casesOf('held');
  ({ id } = found);
  await t.engine.notes.add(officer1, tasks[0].id, {
    kind: 'attachment',
    name: 'id.txt',
    content: Buffer.from('Seen'),
  });
  await t.vote('held', officer1, 'approve');
  await expect(t.vote('held', officer1, 'approve')).rejects.toThrow();
  await audit.seal();
  await t.vote('held', officer2, 'approve');
  await t.endSaga('held', 'settled', ['hit:1']);
  await audit.seal();
  await t.request('later');
  await audit.seal();
  await force(TABLES.map((table) => `CREATE TABLE kept_${table} AS TABLE ${table}`).join(';'));
});
afterEach(async () => {
  for (const table of TABLES) {
    const [{ columns }] = await db.query(
      `SELECT string_agg(attname, ',') AS columns FROM pg_attribute
       WHERE attrelid = $1::regclass AND attnum > 0 AND attgenerated = ''`,
      [table],
    );
    await force(
      `DELETE FROM ${table}; INSERT INTO ${table} (${columns}) SELECT ${columns} FROM kept_${table}`,
    );
  }
});
afterAll(() => t.close());

const entry = (seq) => `chain = $id AND seq = ${seq}`;
const REMOVE_CASE = `DELETE FROM audit_entries WHERE chain = $id; DELETE FROM instances WHERE id = $id;
  DELETE FROM cases WHERE instance_id = $id`;

test('an untouched trail is whole, and the database refuses to change it', async () => {
  expect(await audit.verify()).toMatchObject({ whole: true, unsealed: 0, checked: { checkpoints: 3 } });
  for (const table of ['audit_entries', 'audit_checkpoints'])
    for (const change of [`DELETE FROM ${table}`, `TRUNCATE ${table}`, `UPDATE ${table} SET at = now()`])
      await expect(db.query(change)).rejects.toThrow('append-only');
});

test.each([
  [
    'an edited actor',
    `UPDATE audit_entries SET actor = 'supervisor' WHERE ${entry(3)}`,
    'edited',
    'Entry 3 does not',
  ],
  [
    'an edited time',
    `UPDATE audit_entries SET at = at - '1 ms'::interval WHERE ${entry(1)}`,
    'edited',
    'Entry 1',
  ],
  ['edited events', `UPDATE audit_entries SET events = 'null' WHERE ${entry(2)}`, 'edited', 'Entry 2'],
  ['a removed entry', `DELETE FROM audit_entries WHERE ${entry(2)}`, 'removed', 'Entry 2 is missing'],
  ['a removed last entry', `DELETE FROM audit_entries WHERE ${entry(5)}`, 'removed', 'end is cut off'],
  [
    'reordered entries',
    `UPDATE audit_entries SET seq = -seq WHERE chain = $id AND seq IN (2, 3); UPDATE audit_entries SET seq = 5 + seq WHERE seq < 0`,
    'reordered',
    'Entry 3 was written before entry 2',
  ],
  ['a case removed with all its entries', REMOVE_CASE, 'removed', 'whole chain is missing'],
  [
    'a case removed from its table',
    'DELETE FROM cases WHERE instance_id = $id',
    'record',
    'has been removed',
  ],
  ['a removed process instance', 'DELETE FROM instances WHERE id = $id', 'record', 'has been removed'],
  ['edited facts', "UPDATE cases SET facts_json = replace(facts_json, '12.50', '1.25')", 'record', 'facts'],
  ['an edited outcome', "UPDATE cases SET outcome = 'block' WHERE instance_id = $id", 'record', 'outcome'],
  [
    'an edited vote',
    "UPDATE instances SET review = replace(review::text, 'officer-2', 'x')::json",
    'record',
    'votes',
  ],
  ['a swapped attachment', "UPDATE task_notes SET content = 'Other'", 'record', 'attachments'],
])('verification finds %s', async (_what, change, kind, detail) => {
  await force(change);
  const { whole, breaks } = await audit.verify();
  expect(whole).toBe(false);
  expect(breaks).toContainEqual(
    expect.objectContaining({ chain: id, kind, detail: expect.stringContaining(detail) }),
  );
});

test.each([
  ['a removed checkpoint', 'DELETE FROM audit_checkpoints WHERE number = 2', 'Checkpoint 2 is missing'],
  [
    'a removed last checkpoint',
    'DELETE FROM audit_checkpoints WHERE number = 3',
    'Checkpoint 3 was seen before',
  ],
  [
    'a case removed from the checkpoints too',
    `${REMOVE_CASE}; UPDATE audit_checkpoints SET chains = '{}', seqs = '{}', hashes = '{}' WHERE number = 2`,
    'Checkpoint 2 was edited',
  ],
  [
    'an edited model',
    "UPDATE resources SET content = content || ' ' WHERE name = 'loan.bpmn'",
    'loan.bpmn is not',
  ],
  ['an invented approval', "UPDATE deployments SET approved_by = 'supervisor'", 'approval is not'],
])('verification finds %s', async (_what, change, detail) => {
  await force(change);
  expect((await audit.verify()).breaks.map((found) => found.detail).join()).toContain(detail);
});

test("an entry with the right hash, but written without the service's key, is found before any checkpoint", async () => {
  await new AuditTrail({ db, keys: AuditKeys.generate() }).recordApart('accounts/a', 'operator', {
    type: 'done',
  });
  expect((await audit.verify()).breaks).toMatchObject([{ kind: 'forged', subject: 'accounts/a' }]);
});

test.each([
  ['its last entry', `DELETE FROM audit_entries WHERE ${entry(5)}`, 'ends elsewhere'],
  ['its facts', "UPDATE cases SET facts_json = '{}'", 'facts are not'],
])('an export says so if a case has lost %s', async (_what, change, detail) => {
  await force(change);
  const { instances } = await exportCase(t.side, auditor, 'held');
  expect(instances[0].trail.breaks).toMatchObject([{ detail: expect.stringContaining(detail) }]);
});

test('an export has the whole case, and its proof holds away from the service', async () => {
  const { instances } = JSON.parse(JSON.stringify(await exportCase(t.side, auditor, 'held')));
  expect(instances).toMatchObject([
    {
      case: { facts: { cause: 'sanctions-hit' }, outcome: 'approve', saga: { status: 'settled' } },
      tasks: [{ assignee: 'officer-1' }, { assignee: 'officer-2' }],
      notes: [{ detail: { name: 'id.txt' }, base64: Buffer.from('Seen').toString('base64') }],
      deployments: [
        { files: expect.arrayContaining([expect.objectContaining({ name: 'sanctions-review.bpmn' })]) },
      ],
      trail: { breaks: [] },
      refusals: { entries: [{ actor: 'officer-1', events: [{ type: 'refused' }] }] },
    },
  ]);
  const [{ trail }] = instances;
  const { entries, proof } = trail;
  const stranger = new AuditKeys([generateKeyPairSync('ed25519').privateKey]);
  expect(faultOf(trail, proof.publicKeys)).toBeUndefined();
  expect(faultOf(trail, stranger.publicKeys)).toMatch('not signed');
  expect(faultOf({ proof, entries: entries.slice(0, -1) }, proof.publicKeys)).toMatch('another last entry');
  expect(
    faultOf({ proof, entries: entries.with(2, { ...entries[2], actor: 'x' }) }, proof.publicKeys),
  ).toMatch('Entry 3');
  await expect(exportCase(t.side, auditor, 'unknown')).rejects.toMatchObject({ kind: 'not-found' });
});
