import { DOMAINS } from './domains.js';
import { PAYMENTS } from './payments.js';
import { TASKS } from './tasks.js';

/** Who may call each route and RPC, by service. */
export const ACCESS = { payments: PAYMENTS, tasks: TASKS, domains: DOMAINS };
