import type { Stack } from '@countersign/local-stack';
import pg from 'pg';

export const MODELS = ['invoice-check', 'address-change', 'limit-increase'] as const;
const SEEDS = 100;
const TABLES = ['instances', 'tasks', 'inbox'];

/** SQL for what differs from copy to copy, by its number `n`. */
const scatter = (salt: number, values: number) => `abs(hashint8extended(n, ${salt}) % ${values})`;
const idOf = (variant: string) =>
  `(lpad(to_hex(1700000000000 + n * 1000), 12, '0') || '7000${variant}' || lpad(to_hex(n), 15, '0'))::uuid`;
const [INSTANCE, TASK] = [idOf('8'), idOf('9')];
const KEY = `'ref' || n`;
// One in 24 is overdue.
const DUE = `now() + (${scatter(1, 48 * 3600)} - 2 * 3600) * interval '1 s'`;
const PRIORITY = scatter(2, 100);
const AMOUNT = `round(${scatter(3, 10_000_000)} / 100.0, 2)`;
const NAME = `'firm' || ${scatter(4, 5_000)} || ' town' || ${scatter(5, 200)} || ' '
  || (ARRAY['ltd', 'gmbh', 'sarl', 'bv', 'inc'])[1 + ${scatter(6, 5)}]`;

const COPIES = {
  instances: { id: INSTANCE, root_id: INSTANCE, business_key: KEY },
  tasks: { id: TASK, root_id: INSTANCE, instance_id: INSTANCE, due_at: DUE, priority: PRIORITY },
  inbox: {
    task_id: TASK,
    due_at: DUE,
    priority: PRIORITY,
    amount: AMOUNT,
    counterparty: NAME,
    words: `array_to_tsvector(string_to_array(concat_ws(' ', ${KEY}, ${NAME}, replace(${AMOUNT}::text, '.', ' '), 'eur check'), ' '))`,
  },
};

/**
 * Fills a stack with so many open tasks. A hundred are started through the API, and two people take two each. The
 * rest are copies of those rows, with names, amounts and deadlines of their own. They are good only for reading.
 */
export async function fillInbox(stack: Stack, tasks: number): Promise<void> {
  await seed(stack);
  const db = new pg.Client({
    connectionString: stack.urls.postgres,
    options: '-c search_path=tasks -c maintenance_work_mem=512MB -c jit=off',
  });
  await db.connect();
  try {
    await copySeeds(db, tasks - SEEDS);
    await db.query(`VACUUM ANALYZE ${TABLES.join()}`);
    await db.query('CHECKPOINT');
    const { rows } = await db.query<{ open: number }>(
      'SELECT count(*)::int AS open FROM inbox JOIN tasks ON id = task_id',
    );
    if (rows[0]?.open !== tasks) throw new Error(`Expected ${tasks} open tasks, but found ${rows[0]?.open}.`);
  } finally {
    await db.end();
  }
}

async function seed(stack: Stack): Promise<void> {
  const modeller = stack.client('modeller');
  await modeller.deploy(MODELS.map((key) => ({ name: `${key}.bpmn`, content: diagramOf(key) })));
  for (let n = 0; n < SEEDS; n++) {
    const variables = { counterparty: 'Seed', amount: '1.00', currency: 'EUR' };
    await modeller.startProcess(MODELS[n % MODELS.length] ?? '', `seed${n}`, variables);
  }
  for (const [index, { id }] of (await modeller.listTasks({ size: 4 })).data.entries()) {
    await stack.client(index % 2 ? 'officer-2' : 'supervisor').claimTask(id);
  }
}

async function copySeeds(db: pg.Client, copies: number): Promise<void> {
  // Building an index afterwards is many times faster than keeping it up.
  const { rows: indexes } = await db.query<{ name: string; definition: string }>(
    `SELECT indexrelid::regclass::text AS name, pg_get_indexdef(indexrelid) AS definition
     FROM pg_index WHERE indrelid = ANY ($1::regclass[]) AND NOT indisunique`,
    [TABLES],
  );
  await db.query('BEGIN');
  await db.query(`CREATE TEMPORARY TABLE seeds AS
    SELECT row_number() OVER () - 1 AS place, i AS instances, t AS tasks, q AS inbox
    FROM instances i JOIN tasks t ON t.instance_id = i.id JOIN inbox q ON q.task_id = t.id; ANALYZE seeds`);
  for (const { name } of indexes) await db.query(`DROP INDEX ${name}`);
  for (const [table, own] of Object.entries<Record<string, string>>(COPIES)) {
    const { fields } = await db.query(`SELECT * FROM ${table} LIMIT 0`);
    await db.query(`INSERT INTO ${table} SELECT ${fields.map(({ name }) => own[name] ?? `(${table}).${name}`).join()}
      FROM generate_series(1, ${copies}::bigint) n JOIN seeds ON place = n % ${SEEDS}`);
  }
  for (const { definition } of indexes) await db.query(definition);
  await db.query('COMMIT');
}

function diagramOf(key: string): string {
  return `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
      targetNamespace="urn:countersign:bench">
    <process id="${key}" isExecutable="true">
      <startEvent id="start" />
      <sequenceFlow id="toCheck" sourceRef="start" targetRef="check" />
      <userTask id="check" name="Check" flowable:candidateGroups="compliance" />
    </process>
  </definitions>`;
}
