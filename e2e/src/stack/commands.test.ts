import { afterAll, beforeAll } from '@jest/globals';
import pg from 'pg';
import { STACK_START_MS, TestStack } from '../testing/test-stack.js';
import compliance from './journeys/compliance.journey.js';
import deployedSystem from './journeys/deployed-system.journey.js';
import localStack from './journeys/local-stack.journey.js';
import models from './journeys/models.journey.js';
import operations from './journeys/operations.journey.js';
import payments from './journeys/payments.journey.js';

// The journeys share one stack, and run in this order.
let stack;

beforeAll(async () => {
  stack = await TestStack.start();
}, STACK_START_MS);

afterAll(() => stack?.remove());

async function json(...args) {
  const { code, stdout } = await stack.cli(...args, '--json');
  return { code, ...JSON.parse(stdout) };
}

async function query(sql, url = stack.urls.postgres) {
  const client = new pg.Client(url);
  await client.connect();
  return (await client.query(sql).finally(() => client.end())).rows;
}

const shared = {
  get stack() {
    return stack;
  },
  json,
  query,
};

for (const journey of [localStack, payments, compliance, models, deployedSystem, operations]) journey(shared);
