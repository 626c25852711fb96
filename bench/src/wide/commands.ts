import { join } from 'node:path';
import { newId, runCli, spawnCli } from '@countersign/harness';
import { packageRoot } from '@countersign/runtime';
import { randomPayment } from '../bank.js';
import { creditorName } from '../bulk/write-file.js';
import { changedRules } from './calls/payments.js';
import { listFile, type Fresh } from './fresh.js';
import { ERRAND } from './models.js';
import { BUSY, any } from './store.js';
import { namesIn, timeAll, type Timing, type Trial } from './timing.js';
import { untilPrinted } from './up.js';

const ROUNDS = { least: 1, most: 3, enoughMs: 500 };
const WHY = ['--reason', 'Checked'];

type Arguments = (fresh: Fresh) => string[] | Promise<string[]>;

const none = () => [];
const payments = (fresh: Fresh) => fresh.saved({ name: 'payments.csv', content: fresh.store.rows(100) });
const account = async ({ store }: Fresh) => [await store.bank.account()];
const controlled =
  (action: 'freeze' | 'close'): Arguments =>
  async ({ stack, store }) => {
    const { id } = await stack
      .client('operator')
      .accounts.control(await store.bank.account(), { action, reason: 'Checked' });
    return [id, ...WHY];
  };
const parked = async (fresh: Fresh) => [`tasks:${await fresh.parked('tasks')}`];

/** What follows each command's name. The order matters where one takes what another has written. */
const COMMANDS: Record<string, Arguments> = {
  '--help | status | search | reconcile | trial-balance | hits | alerts | audit verify': none,
  'account list | risk-rules show | risk-rules history | watchlist list | clearances list | parked list':
    none,
  token: () => ['client'],
  keys: (fresh) => [fresh.path()],
  lint: () => [join(packageRoot(), 'models', any(['sanctions-review.bpmn', 'loan.bpmn']))],
  pay: () => [
    '--from',
    BUSY,
    '--to',
    'BENCH-1',
    '--name',
    'Benchmark Customer',
    '--amount',
    randomPayment().amount.value,
  ],
  import: async (fresh) => [await payments(fresh)],
  'import (only checking)': async (fresh) => [await payments(fresh), '--check'],
  file: async ({ stack, store }) => [(await stack.client('client').files.send(new Blob([store.rows(1)]))).id],
  explain: ({ store }) => [any(store.hits.decided)],
  cancel: async (fresh) => [await fresh.referred()],
  return: async (fresh) => [await fresh.settled(), '--reason', 'AM05', '--note', 'Paid twice'],
  release: async (fresh) => [
    (await fresh.releaseRequest()).payment,
    '--to',
    'debtor',
    '--authority',
    'Licence',
    '--note',
    'On file',
  ],
  'account show | account changes | account balance': () => [BUSY],
  'account open': () => [newId(), '--name', 'Benchmark Customer', '--currency', 'EUR'],
  'account set': async (fresh) => [...(await account(fresh)), '--overdraft', '100'],
  'account deposit': () => [BUSY, '--amount', '5'],
  'account freeze | account close': async (fresh) => [...(await account(fresh)), ...WHY],
  'account unfreeze': controlled('freeze'),
  'account reopen': controlled('close'),
  statement: () => [BUSY],
  'risk-rules set': async (fresh) => [
    await fresh.saved({ name: 'rules.json', content: JSON.stringify(await changedRules(fresh)) }),
  ],
  'watchlist import': async (fresh) => [await fresh.saved(listFile())],
  'watchlist changes': () => ['large', '1'],
  'watchlist approve | watchlist refuse': async (fresh) => [
    'own',
    String((await fresh.waitingList()).version),
    ...WHY,
  ],
  screen: () => [creditorName()],
  'clearances uses': async (fresh) => [await fresh.clearance()],
  'clearances revoke': async (fresh) => [await fresh.clearance(), ...WHY],
  pause: () => WHY,
  resume: none,
  deploy: async (fresh) => [await fresh.saved(ERRAND)],
  approve: async (fresh) => [await fresh.proposal()],
  refuse: async (fresh) => [await fresh.proposal(), ...WHY],
  'audit export': (fresh) => [any(fresh.store.hits.decided), '--out', fresh.path('case.json')],
  'audit check': (fresh) => [fresh.path('case.json')],
  'parked show | parked replay': parked,
  'parked discard': async (fresh) => [...(await parked(fresh)), ...WHY],
  demo: none,
};

/** Each command that `--help` lists, from the start of its process to its end. */
export async function timeCommands(fresh: Fresh, timedElsewhere: string[]): Promise<Timing> {
  const data = ['--data', fresh.stack.folder];
  const trials: Trial[] = Object.entries(COMMANDS).flatMap(([key, ask]) =>
    namesIn(key).map((name) => commandTrial(name, async () => [...(await ask(fresh)), ...data])),
  );
  let backup = '';
  trials.push(
    commandTrial({ operation: 'backup' }, () => [(backup = fresh.path()), ...data]),
    commandTrial({ operation: 'restore' }, () => [backup, '--data', fresh.path()]),
    { operation: 'events', variant: 'to the first', prepare: () => Promise.resolve(() => firstEvent(data)) },
  );
  const commands = (await commandsUnder([])).filter((name) => !timedElsewhere.includes(name));
  return timeAll(commands, trials, ROUNDS);
}

export function commandTrial(
  name: Pick<Trial, 'operation' | 'variant'>,
  ask: () => string[] | Promise<string[]>,
): Trial {
  return {
    ...name,
    async prepare() {
      const args = [...name.operation.split(' '), ...(await ask())];
      return async () => {
        const { code, stdout, stderr } = await runCli(args);
        if (code !== 0) throw new Error(`It exited with ${code ?? 'a signal'}: ${stderr || stdout}`);
      };
    },
  };
}

async function firstEvent(data: string[]): Promise<void> {
  const command = spawnCli(['events', '--after', '0', ...data]);
  await untilPrinted(command, '\n').finally(() => command.child.kill());
}

async function commandsUnder(path: string[]): Promise<string[]> {
  const [, list] = (await runCli([...path, '--help'])).stdout.split('\nCommands:\n');
  if (list === undefined) return [path.join(' ')];
  const found: string[] = [];
  for (const [, name = '', takes] of list.matchAll(/^ {2}([\w-]+)( [<[])?/gm)) {
    // One that takes nothing may be a group.
    if (name !== 'help')
      found.push(...(takes ? [[...path, name].join(' ')] : await commandsUnder([...path, name])));
  }
  return found;
}
