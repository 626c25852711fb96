export { DEMO_ACCOUNTS, OUTSIDE_CREDITOR, WATCHLISTED_CREDITOR } from './demo/accounts.js';
export { HELD_PAYMENT, loadDemoData } from './demo/load-demo-data.js';
export { waitFor } from './demo/wait-for.js';
export { probeHttp, type SeamTransport } from './parts/part.js';
export { startFlowable } from './peers/flowable.js';
export { freePortBase } from './processes/ports.js';
export { SupervisedProcess } from './processes/supervised-process.js';
export { findChromium, findPostgres, findTemporal } from './programs/programs.js';
export type { DemoUser } from './sign-in/users.js';
export { DEFAULT_PORT_BASE, portsFrom, type Urls } from './stack/addresses.js';
export { backUp, restore } from './stack/backup.js';
export { createServiceKeys } from './stack/secrets.js';
export type { StackHealth } from './stack/record.js';
export { findStack, type StackAccess } from './stack/stack-access.js';
export { startStack, type Stack } from './stack/start-stack.js';

/** Loaded on demand: oidc-provider is large. */
export async function serveSignIn(folder: string, portBase: number): Promise<void> {
  await (await import('./sign-in/server.js')).serveSignIn(folder, portBase);
}
export { NODE_FLAGS, TASKS_NODE_FLAGS } from './parts/node-flags.js';
