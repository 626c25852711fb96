export const AUDIENCE = 'countersign';
export const ROLES_CLAIM = 'roles';
export const CONSOLE_CLIENT = 'console';

/** A working day, so that a token pasted into a terminal does not expire in mid-experiment. */
export const TOKEN_LIFETIME_S = 12 * 60 * 60;

export const DEMO_USERS = {
  'officer-1': { roles: ['compliance'], does: 'Reviews held payments' },
  'officer-2': { roles: ['compliance'], does: 'Gives the second opinion' },
  supervisor: { roles: ['compliance', 'compliance-supervisors'], does: 'Settles disagreements' },
  'supervisor-2': {
    roles: ['compliance', 'compliance-supervisors'],
    does: 'Settles what the first supervisor voted on',
  },
  lender: { roles: ['lending'], does: 'Takes loan applications' },
  operator: { roles: ['operators'], does: 'Looks after accounts, watchlists and jobs' },
  auditor: { roles: ['auditors'], does: 'Reads everything, changes nothing' },
  modeller: { roles: ['modellers'], does: 'Deploys and tries out models' },
  'modeller-2': { roles: ['modellers'], does: 'Deploys and tries out models' },
  client: { roles: ['payments'], does: 'Sends payments and sees its own' },
  'client-2': { roles: ['payments'], does: 'Sends payments and sees its own' },
  'saga-worker': { roles: ['saga-workers'], does: 'Runs sagas of your own' },
};

const SERVICE_ACCOUNTS = {
  'payments-service': { roles: ['seam', 'domains'] },
  'tasks-service': { roles: ['seam'] },
  prometheus: { roles: ['monitoring'] },
};

/** Those who sign in with client credentials. */
export const MACHINE_CLIENTS = [
  'payments-service',
  'tasks-service',
  'client',
  'client-2',
  'saga-worker',
  'prometheus',
] as const;

export type DemoUser = keyof typeof DEMO_USERS;
export type MachineClient = (typeof MACHINE_CLIENTS)[number];

const ACCOUNTS = new Map(Object.entries({ ...DEMO_USERS, ...SERVICE_ACCOUNTS }));

export const isDemoUser = (name: string): name is DemoUser => Object.hasOwn(DEMO_USERS, name);

export function rolesOf(subject: string): string[] {
  const account = ACCOUNTS.get(subject);
  if (account) return account.roles;
  throw new Error(`There is no demo user "${subject}". Choose from: ${Object.keys(DEMO_USERS).join(', ')}.`);
}
