// Your own core as Position Keeping and the General Ledger. With a stack up, run:
//   node examples/own-core/adapter.mjs
//   npx countersign contract-test position-keeping --address 127.0.0.1:7600
import { execSync } from 'node:child_process';
import { ownCore } from 'countersign';
import { coreClient } from './core-client.mjs';
import { generalLedger } from './general-ledger.mjs';
import { startPlainCore } from './plain-core.mjs';
import { positionKeeping } from './position-keeping.mjs';
import { openRecords } from './records.mjs';

// The local stack lends its PostgreSQL and its sign-in provider, unless the environment names yours.
let stack;
const ofStack = (name) => (stack ??= JSON.parse(execSync('npx countersign status --json'))).urls[name];
const {
  DATABASE_URL = ofStack('postgres'),
  OIDC_ISSUER = ofStack('signIn'),
  CORE_URL = (await startPlainCore()).url,
  CORE_TIMEOUT_MS = '5000',
  PORT = '7600',
} = process.env;

const core = coreClient(CORE_URL, Number(CORE_TIMEOUT_MS));
const records = await openRecords(DATABASE_URL, core, 2 * Number(CORE_TIMEOUT_MS));
const server = await ownCore.serve(
  { 'position-keeping': positionKeeping(core, records), 'general-ledger': generalLedger(core, records) },
  { OIDC_ISSUER, GRPC_PORT: Number(PORT) },
);
console.log(`Serving position-keeping and general-ledger at 127.0.0.1:${server.port}`);

for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => server.close().then(records.close));
