import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { payments } from '@countersign/contracts';
import { CATALOGUE } from '@countersign/domain-catalogue';
import { LISTED, euros, newId } from '@countersign/harness';
import { packageRoot } from '@countersign/runtime';
import { eventually } from '@countersign/testing';
import * as grpc from '@grpc/grpc-js';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { parse as parseYaml } from 'yaml';
import { historyText } from '../rig/history-text.js';
import { RIG_START_MS, Rig } from '../rig/rig.js';
import { TRANSPORTS, transportSettings } from '../rig/transports.js';
import { Collector } from './collector.js';

const OFFICERS = ['officer-1', 'officer-2'];
const collector = new Collector();
let rig, bank, domains, services;

beforeAll(async () => {
  const otel = await collector.listen();
  rig = await Rig.start(async (starting) => {
    for (const { env } of [starting.payments, starting.tasks])
      Object.assign(env, otel, { COUNTERSIGN_LOG_LEVEL: 'debug' });
    domains = await (await starting.addNode('domains')).start();
    const addresses = Object.values(CATALOGUE).map(({ setting }) => [
      `${setting}_ADDRESS`,
      domains.grpcAddress,
    ]);
    return { ...Object.fromEntries(addresses), RECONCILE_AT: '23:59,05:15', BANK_TIME_ZONE: 'Europe/Berlin' };
  });
  ({ bank } = rig);
  services = [rig.payments, rig.tasks, domains];
}, RIG_START_MS);
afterAll(async () => {
  await rig?.stop();
  collector.close();
});

const shipped = (path) => readFileSync(join(packageRoot(), path), 'utf8');
const bearer = async (user) => ({ authorization: `Bearer ${await rig.stack.token(user)}` });
const get = async (service, path, user) => fetch(service.url + path, { headers: await bearer(user) });
const scrape = async (service) => (await get(service, '/metrics', 'prometheus')).text();
const linesOf = ({ log }) =>
  log
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));

async function gauge(service, series) {
  const line = (await scrape(service)).split('\n').find((text) => text.startsWith(`countersign_${series} `));
  return line && Number(line.split(' ').at(-1));
}

function newTrace() {
  const [traceId, spanId] = [16, 8].map((bytes) => randomBytes(bytes).toString('hex'));
  return {
    traceId,
    spanId,
    headers: { traceparent: `00-${traceId}-${spanId}-01`, tracestate: 'bank=teller-7' },
  };
}

const PAY = {
  async REST(order, headers) {
    const all = { ...headers, ...(await bearer('client')), 'content-type': 'application/json' };
    await fetch(`${rig.payments.url}/v1/payments`, {
      method: 'POST',
      headers: all,
      body: JSON.stringify(order),
    });
    return 'POST /v1/payments';
  },
  async gRPC(order, headers) {
    const method = `${payments.PaymentServiceDefinition.fullName}/InitiatePayment`;
    const { requestType } = payments.PaymentServiceDefinition.methods.initiatePayment;
    const bytes = Buffer.from(requestType.encode(requestType.create(order)).finish());
    const metadata = grpc.Metadata.fromHttp2Headers({ ...headers, ...(await bearer('client')) });
    const client = new grpc.Client(rig.payments.grpcAddress, grpc.credentials.createInsecure());
    const same = (value) => value;
    await new Promise((resolve, reject) =>
      client.makeUnaryRequest(`/${method}`, same, same, bytes, metadata, (error) =>
        error ? reject(error) : resolve(),
      ),
    ).finally(() => client.close());
    return method;
  },
};

describe.each(TRANSPORTS)('with the seam over %s', (transport) => {
  beforeAll(
    () => (transport === 'grpc' ? undefined : rig.restart(transportSettings(transport))),
    RIG_START_MS,
  );

  test.each(Object.keys(PAY))(
    'one trace runs from a call by %s to the officers, and back',
    async (protocol) => {
      const [order, { traceId, spanId, headers }] = [await bank.order('hit'), newTrace()];
      const call = await PAY[protocol](order, headers);
      await bank.decide(order, 'approve', ...OFFICERS);

      const trace = await eventually(() => {
        const spans = collector.spans.filter((span) => span.traceId === traceId);
        expect(spans.map(({ name }) => name)).toEqual(
          expect.arrayContaining(['handle sagaEnded', 'step recordEnding']),
        );
        const known = [spanId, ...spans.map((span) => span.spanId)];
        expect(spans.filter(({ parentSpanId }) => !known.includes(parentSpanId))).toEqual([]);
        return spans;
      });
      const named = (pattern) => trace.find(({ name }) => name.match(pattern));
      const parentOf = (span) => trace.find((other) => other.spanId === span.parentSpanId);
      const pathTo = (span) =>
        span ? [...pathTo(parentOf(span)), `${span.service.slice(12)}: ${span.name}`] : [];

      expect(pathTo(named('handle processDecided'))).toEqual([
        `payments: ${call}`,
        'payments: step checkReview',
        'payments: send processRequested',
        'tasks: handle processRequested',
        'tasks: process start',
        'tasks: process step',
        'tasks: send processDecided',
        'payments: handle processDecided',
      ]);
      expect(pathTo(named(/\/CaptureBooking$/))).toEqual([
        `payments: ${call}`,
        'payments: step bookFunds',
        expect.stringMatching(/^domains: /),
      ]);
      expect(new Set(trace.map(({ traceState }) => traceState))).toEqual(new Set([headers.tracestate]));
      expect(named('step recordEnding').attributes).toMatchObject({
        'countersign.correlation_id': order.correlationId,
        'countersign.status': 'settled',
      });

      // Each officer's request is a trace of its own, to which the step that it caused is linked.
      const linked = trace
        .filter(({ name }) => name.startsWith('userTask '))
        .map((task) => parentOf(task).links[0].spanId);
      await eventually(() =>
        expect(linked.map((id) => collector.spans.find((span) => span.spanId === id)?.name)).toEqual(
          OFFICERS.map(() => expect.stringMatching(/^POST \/process-api\/runtime\/tasks\/:/)),
        ),
      );

      const told = (service) =>
        linesOf(service)
          .filter(({ correlationId }) => correlationId === order.correlationId)
          .map((line) => [line.kind ?? line.status, line.trace_id]);
      const inTrace = (...what) => what.map((name) => [name, traceId]);
      expect(told(rig.payments)).toEqual(inTrace('processDecided', 'settled'));
      expect(told(rig.tasks)).toEqual(inTrace('processRequested', 'sagaEnded'));
    },
  );
});

test('payments that share statements keep their own traces, and a malformed one is replaced', async () => {
  const order = await bank.order();
  const traces = [...Array.from({ length: 12 }, newTrace), { headers: { traceparent: '00-nonsense' } }];
  const ids = traces.map(newId);
  await Promise.all(traces.map(({ headers }, at) => PAY.REST({ ...order, correlationId: ids[at] }, headers)));
  await eventually(() => {
    for (const [at, id] of ids.entries()) {
      const own = collector.spans.filter(({ attributes }) => attributes['countersign.correlation_id'] === id);
      expect(own.map(({ name }) => name)).toEqual(
        expect.arrayContaining(['POST /v1/payments', 'step recordEnding']),
      );
      expect([...new Set(own.map(({ traceId }) => traceId))]).toEqual([
        traces[at].traceId ?? expect.stringMatching(/^[0-9a-f]{32}$/),
      ]);
    }
  });
});

test('F10: a marker in payments that fail is in no history, log line, trace or metric, and nor is a secret', async () => {
  const marker = 'Zyxwvut';
  const debtorAccount = await bank.account('500', { id: `${marker}-ACCOUNT`, name: marker });
  const marked = (more) =>
    bank.order('plain', { debtorAccount, creditorName: marker, remittance: marker, ...more });
  const orders = await Promise.all([{}, { amount: euros('501') }, { creditorName: LISTED }].map(marked));
  const [broken, , hit] = orders;

  // PostgreSQL's error then quotes the row.
  const table = 'general_ledger.line';
  await rig.stores.query(
    `ALTER TABLE ${table} ADD CONSTRAINT broken CHECK (account_id NOT LIKE '${marker}%') NOT VALID`,
  );
  for (const order of orders) await bank.as('client').pay(order);
  for (const officer of OFFICERS)
    await bank
      .as(officer)
      .completeTask((await bank.openTask(hit)).id, { decision: 'reject', reason: marker });
  expect(await Promise.all(orders.map((order) => bank.ended(order)))).toMatchObject([
    { status: 'rejected', reason: 'FF10' },
    { status: 'rejected', reason: 'AM04' },
    { status: 'rejected' },
  ]);
  await rig.stores.query(`ALTER TABLE ${table} DROP CONSTRAINT broken`);

  const last = newTrace();
  for (const path of [
    `/v1/accounts/${debtorAccount}`,
    `/v1/payments?name=${marker}`,
    `/${marker}`,
    `/%${marker}`,
  ])
    for (const service of services) await get(service, path, 'auditor');
  await PAY.REST({ ...broken, correlationId: newId(), amount: euros(marker) }, last.headers);
  await eventually(() => expect(collector.received).toContain(last.traceId));

  const workflows = orders.map(({ correlationId }) =>
    rig.temporal.workflow.getHandle(`payment/${correlationId}`),
  );
  await Promise.all(workflows.map((workflow) => workflow.result()));
  const seen = {
    histories: (await Promise.all(workflows.map(historyText))).join('\n'),
    logs: services.map(({ log }) => log).join('\n'),
    traces: collector.received,
    metrics: (await Promise.all(services.map(scrape))).join('\n'),
  };
  const { COUNTERSIGN_OIDC_CLIENT_SECRET: clientSecret } = rig.payments.env;
  const forbidden = new RegExp(
    `${marker}|${LISTED}|${clientSecret}|${rig.stack.secrets.postgresPassword}|eyJhbGci`,
    'i',
  );
  for (const [where, text] of Object.entries(seen)) {
    expect([where, text.includes('postJournalEntry')]).toEqual([where, true]);
    expect([where, forbidden.exec(text)?.[0]]).toEqual([where, undefined]);
  }
  expect(domains.log).toContain('violates check constraint');
  expect(collector.spans).toContainEqual(
    expect.objectContaining({ name: 'step postJournalEntry', status: { code: 2 } }),
  );
});

test('reconciliation is on a schedule, and its breaks are kept and counted, but never told to Temporal', async () => {
  const schedule = rig.temporal.schedule.getHandle('countersign-reconciliation');
  const { spec } = await eventually(() => schedule.describe());
  expect(spec.timezone).toBe('Europe/Berlin');
  expect(spec.calendars.map(({ hour, minute }) => [hour[0].start, minute[0].start])).toEqual([
    [23, 59],
    [5, 15],
  ]);

  const order = await bank.inReview('referral');
  await rig.stores.query(`UPDATE tasks.cases SET step = 'other' WHERE correlation_id = $1`, [
    order.correlationId,
  ]);
  await schedule.trigger('ALLOW_ALL');
  await eventually(async () => expect(await gauge(rig.payments, 'reconciliation_breaks')).toBe(2), 60_000);
  const { last } = await (await get(rig.payments, '/v1/operations/reconciliation', 'auditor')).json();
  const lost = { check: 'process', subject: order.correlationId };
  expect(last).toMatchObject({ runBy: 'the schedule', breaks: [lost, lost] });

  const { action } = (await schedule.describe()).info.recentActions.at(-1);
  const workflow = rig.temporal.workflow.getHandle(action.workflow.workflowId);
  expect(await workflow.result()).toMatchObject({ whole: false, breaks: 2 });
  expect(await historyText(workflow)).not.toContain(order.correlationId);
});

describe('/metrics', () => {
  test('needs a token with a role that may watch the service', async () => {
    for (const service of services) {
      const statuses = ['client', 'officer-1', 'operator', 'prometheus'].map(
        async (user) => (await get(service, '/metrics', user)).status,
      );
      expect([(await fetch(`${service.url}/metrics`)).status, ...(await Promise.all(statuses))]).toEqual([
        401, 403, 403, 200, 200,
      ]);
    }
    expect((await get(rig.payments, '/v1/payments', 'prometheus')).status).toBe(403);
  });

  test('shows what waits, and for how long', async () => {
    const { correlationId } = await bank.inReview('hit');
    const hours = async (service, series) => Math.floor((await gauge(service, series)) / 3_600);
    await rig.stores.query(`
      UPDATE saga.run SET status_at = now() - interval '2 hours' WHERE correlation_id = '${correlationId}';
      UPDATE saga.conversation SET opened_at = now() - interval '3 hours', due_at = now() WHERE correlation_id = '${correlationId}';
      UPDATE screening.watchlist SET confirmed_at = now() - interval '4 hours';
      UPDATE tasks.jobs SET attempts_left = 0 WHERE id = (SELECT id FROM tasks.jobs LIMIT 1)`);
    expect(await hours(rig.payments, 'oldest_unfinished_saga_age_seconds{status="in_review"}')).toBe(2);
    expect(await hours(rig.payments, 'oldest_review_age_seconds')).toBe(3);
    expect(await hours(rig.payments, 'watchlist_age_seconds{list="test"}')).toBe(4);
    expect(await gauge(rig.payments, 'overdue_reviews')).toBe(1);
    expect(await gauge(rig.tasks, 'dead_letter_jobs')).toBe(1);

    // What the task side cannot take stays on its way, and is parked once it can.
    const hold = await rig.stores.hold('tasks.seam_parked');
    await rig.stores.query(
      `INSERT INTO saga.seam_outbox VALUES (DEFAULT, 'x', 'nonsense', now() - interval '5 hours')`,
    );
    const wait = TRANSPORTS.includes('kafka')
      ? 'oldest_message_in_flight_age_seconds'
      : 'oldest_outbox_row_age_seconds';
    await eventually(async () => expect(await gauge(rig.payments, wait)).toBeGreaterThan(0));
    await hold.release();
    await eventually(async () => expect(await gauge(rig.tasks, 'parked_messages')).toBe(1));
    expect(await gauge(rig.tasks, 'alerts_total{kind="message-parked"}')).toBe(1);

    await bank.as('operator').processing.pause('A test');
    expect(await gauge(rig.payments, 'processing_paused')).toBe(1);
    await bank.as('operator').processing.resume();
  });

  test('serves every metric that the alerts and the dashboard name, with the labels that they use', async () => {
    const [{ rules }] = parseYaml(shipped('infra/monitoring/alerts.yml')).groups;
    const { panels } = JSON.parse(shipped('infra/monitoring/dashboard.json'));
    const queries = [...rules, ...panels.flatMap(({ targets = [] }) => targets)].map(({ expr }) => expr);
    const series = (await Promise.all(services.map(scrape))).join('\n').split('\n');
    expect(series.filter((line) => /^countersign_source_up.* 0$/.test(line))).toEqual([]);

    for (const query of queries.filter((text) => !/\bup\{/.test(text))) {
      const names = query.match(/\b(countersign|process|nodejs)_\w+/g);
      const served = names.map((name) => series.find((line) => new RegExp(`^${name}[{ ]`).test(line)));
      expect([query, served]).toEqual([query, names.map(() => expect.any(String))]);
      const labels = [...query.matchAll(/by \((.*?)\)|(\w+)[=!]~?"|(\w+)!~"/g)]
        .flatMap(([, grouped, ...matched]) => grouped?.split(', ') ?? matched)
        .filter((label) => label && label !== 'job');
      expect([query, labels.filter((label) => !served.join().includes(`${label}="`))]).toEqual([query, []]);
    }

    const sections = shipped('docs/runbooks.md').match(/(?<=^## ).*/gm);
    expect(rules.map(({ alert, annotations }) => [alert, annotations.runbook])).toEqual(
      sections.map((title) => [title, `docs/runbooks.md#${title.toLowerCase()}`]),
    );
  });
});
