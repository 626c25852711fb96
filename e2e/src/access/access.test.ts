import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { join } from 'node:path';
import { Roles } from '@countersign/auth';
import {
  ACCESS,
  ANNOUNCE_ROUTES,
  NO_TOKEN,
  ROLES_TRIED,
  Things,
  breachesOf,
  filled,
  route,
  routesOf,
  rpcsOf,
  signTokens,
} from '@countersign/harness';
import { packageRoot } from '@countersign/runtime';
import * as grpc from '@grpc/grpc-js';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { Validator } from '@seriousme/openapi-schema-validator';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { RIG_START_MS, Rig } from '../rig/rig.js';

const services = {};
let rig, tokens, things;

beforeAll(async () => {
  rig = await Rig.start(({ payments, tasks }) => {
    for (const { env } of [payments, tasks]) env.NODE_OPTIONS = ANNOUNCE_ROUTES;
    return {};
  });
  tokens = await signTokens(rig.stack);
  things = new Things(rig, tokens);
  const domains = await (await rig.addNode('domains')).start();
  for (const [name, node] of Object.entries({ payments: rig.payments, tasks: rig.tasks, domains })) {
    const client = new grpc.Client(node.grpcAddress, grpc.credentials.createInsecure());
    const routes = routesOf(node);
    const operations = new Map([...routes, ...(await rpcsOf(client, tokens.of.stranger))]);
    services[name] = { url: node.url, client, routes, operations };
  }
}, RIG_START_MS);

afterAll(async () => {
  for (const { client } of Object.values(services)) client.close();
  await rig?.stop();
});

test('every role is tried', () => {
  expect(ROLES_TRIED).toEqual(expect.arrayContaining(Object.values(Roles)));
});

describe.each(Object.entries(ACCESS))('who may call the %s service', (service, table) => {
  test('the table has a row for each route and RPC that it serves, and no other', () => {
    expect(Object.keys(table).sort()).toEqual([...services[service].operations.keys()].sort());
  });

  test.each(Object.entries(table))('%s', async (name, row) => {
    const call = services[service].operations.get(name);
    if (row === NO_TOKEN) {
      expect([200, 204, 400, 404]).toContain((await call(undefined)).status);
      return;
    }
    for (const [fault, token] of Object.entries(tokens.bad))
      expect([fault, (await call(token)).status]).toEqual([fault, 401]);
    const breaches = [];
    for (const rule of [row].flat()) breaches.push(...(await breachesOf(rule, call, tokens, things)));
    expect(breaches).toEqual([]);
  });
});

describe.each(['payments', 'tasks'])('the API of the %s service', (service) => {
  const NOT_OF_THE_API = ['OPTIONS *', 'GET /*', 'GET /console-config.json'];
  let document, operations;

  beforeAll(async () => {
    document = JSON.parse((await services[service].routes.get('GET /openapi.json')(tokens.of.stranger)).text);
    operations = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.entries(methods).map(([method, operation]) => ({
        ...operation,
        name: `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`,
      })),
    );
  });

  const namesOf = (test) => operations.filter(test).map(({ name }) => name);
  const answerOf = ({ responses }) =>
    responses[Object.keys(responses).find((status) => status.startsWith('2'))];
  const jsonOf = (part) => part?.content?.['application/json']?.schema;
  const resolved = (schema) =>
    schema?.$ref ? document.components.schemas[schema.$ref.split('/').at(-1)] : schema;
  const pageSizeOf = ({ parameters }) => parameters.find(({ name }) => ['limit', 'size'].includes(name));

  test('is described by a valid OpenAPI document', async () => {
    expect(await new Validator().validate(JSON.parse(JSON.stringify(document)))).toEqual({ valid: true });
    expect(new Set(operations.map(({ operationId }) => operationId)).size).toBe(operations.length);
  });

  test('has each route of the router in that document, and no other', () => {
    const routes = [...services[service].routes.keys()].filter((name) => !NOT_OF_THE_API.includes(name));
    const serves = (found, name) => new RegExp(`^${found.replace(':kind', ':?[\\w-]+')}$`).test(name);
    expect(routes.filter((found) => !operations.some(({ name }) => serves(found, name)))).toEqual([]);
    expect(namesOf(({ name }) => !routes.some((found) => serves(found, name)))).toEqual([]);
  });

  test('describes every query, body and answer', () => {
    const isVague = (operation) =>
      operation.parameters.some(({ name }) => name === 'query') ||
      JSON.stringify(jsonOf(operation.requestBody)) === '{}' ||
      !answerOf(operation);
    expect(namesOf(isVague)).toEqual([]);
  });

  test('answers as that document says', async () => {
    const ajv = new Ajv2020({ strict: false, validateFormats: false });
    const params = await things.get(service === 'payments' ? 'payment' : 'review');
    const faults = [];
    let compared = 0;
    for (const operation of operations.filter(({ name }) => name.startsWith('GET'))) {
      const schema = jsonOf(answerOf(operation));
      const { status, text } = await route(services[service].url, operation.name)(tokens.of.auditor, {
        params,
      });
      if (!schema || status !== 200) continue;
      compared++;
      if (!ajv.validate({ ...schema, components: document.components }, JSON.parse(text)))
        faults.push(`${operation.name}: ${ajv.errorsText()}`);
    }
    expect(faults).toEqual([]);
    expect(compared).toBeGreaterThan(25);
  });

  test('refuses a page above its stated size', async () => {
    const paged = operations.filter(pageSizeOf);
    expect(paged.length).toBeGreaterThan(10);
    const params = await things.get('payment');
    for (const operation of paged) {
      const { name, schema } = pageSizeOf(operation);
      expect([operation.name, schema.maximum <= 1_000]).toEqual([operation.name, true]);
      const call = route(services[service].url, operation.name);
      const { status, text } = await call(tokens.of.auditor, {
        params,
        query: `${name}=${schema.maximum + 1}`,
      });
      expect([operation.name, status, text]).toEqual([
        operation.name,
        400,
        expect.stringContaining(`${name}: `),
      ]);
    }
  });

  test('has the limit of each list without a page size in the manual', async () => {
    const manual = await readFile(join(packageRoot(), 'docs/limits.md'), 'utf8');
    const isList = (operation) => {
      const answer = resolved(jsonOf(answerOf(operation)));
      return [answer, answer?.properties?.items, answer?.properties?.data].some(
        (part) => part?.type === 'array',
      );
    };
    const unpaged = namesOf(
      (operation) => operation.name.startsWith('GET') && isList(operation) && !pageSizeOf(operation),
    );
    const lastWord = (name) => name.split('/').findLast((part) => !part.startsWith(':'));
    expect(unpaged.filter((name) => !manual.includes(`${lastWord(name)}\``))).toEqual([]);
  });

  test('refuses a body that is too large, or from a stranger, before it has been sent', async () => {
    async function statusOfAnnounced(name, token, bytes) {
      const [method, path] = name.split(' ');
      const headers = {
        'content-type': 'application/json',
        'content-length': bytes,
        authorization: `Bearer ${token}`,
      };
      const call = request(`${services[service].url}${filled(path, {})}`, { method, headers });
      call.on('error', () => undefined).flushHeaders();
      const [{ statusCode }] = await once(call, 'response');
      call.destroy();
      return statusCode;
    }
    for (const name of namesOf(({ name }) => !name.startsWith('GET'))) {
      const tooLarge = await statusOfAnnounced(name, tokens.of.operator, 8 * 2 ** 20 + 1);
      expect([name, tooLarge, await statusOfAnnounced(name, tokens.bad.expired, 1_000)]).toEqual([
        name,
        413,
        401,
      ]);
    }
  });
});
