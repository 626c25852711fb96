import { wholeNumber } from '@countersign/runtime/light';
import { Argument, Option, type Command } from 'commander';
import { run } from './run.js';

export function addOperationsCommands(program: Command): void {
  program
    .command('pause')
    .description('let no saga begin, or go on from a review, until resumed; payments are still accepted')
    .requiredOption('--reason <text>', 'for whoever finds it paused')
    .option('--as <user>', 'who acts', 'operator')
    .action(run(() => import('../commands/operations/processing.js'), 'pause'));

  program
    .command('resume')
    .description('end a pause')
    .option('--as <user>', 'who acts', 'operator')
    .action(run(() => import('../commands/operations/processing.js'), 'resume'));

  program
    .command('reconcile')
    .description('check that the books are whole; otherwise name each break and exit 1')
    .action(run(() => import('../commands/operations/reconcile.js')));

  program
    .command('alerts')
    .description("print each service's newest alerts from the seam")
    .action(run(() => import('../commands/operations/alerts.js')));

  addParkedCommands(program.command('parked').description('the seam messages that could not be handled'));
  addAuditCommands(program.command('audit').description('the audit trail'));

  program
    .command('contract-test')
    .description("check that a bank's own implementation of a domain keeps its promises; exit 1 if not")
    .addArgument(
      new Argument('<domain>').choices(['position-keeping', 'risk', 'screening', 'general-ledger']),
    )
    .requiredOption('--address <host:port>', 'where a test instance of it serves gRPC')
    .option('--second-address <host:port>', 'another node of it, to run each race across the two')
    .option('--currency <code>', 'a currency that it keeps', 'EUR')
    .option('--listed-name <text>', 'for screening: a name on one of its lists')
    .option('--hold-seconds <n>', 'how long to watch whether a reservation lapses', wholeNumber, 1)
    .option('--only <check>', 'run just this one, such as reserve.tombstone')
    .action(run(() => import('../commands/operations/contract-test.js')));
}

function addParkedCommands(parked: Command): void {
  const add = (name: 'list' | 'show' | 'replay' | 'discard', description: string) =>
    parked
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .option('--as <user>', 'who acts', 'operator')
      .action(run(() => import('../commands/operations/parked.js'), name));

  add('list', 'list them, with their causes').addOption(
    new Option('--state <state>').choices(['parked', 'replayed', 'discarded']).default('parked'),
  );
  add('show', 'print one whole, with what operators have done to it').argument('<id>');
  add('replay', 'handle one again, once its cause is mended').argument('<id>');
  add('discard', 'give one up for good')
    .argument('<id>')
    .requiredOption('--reason <text>', 'for the audit entry');
}

function addAuditCommands(audit: Command): void {
  const load = (name: 'verify' | 'exportCase' | 'check') =>
    run(() => import('../commands/operations/audit.js'), name);

  audit
    .command('verify')
    .description("check both services' trails; otherwise name each break and exit 1")
    .option('--witness <text>', 'what an earlier verification printed')
    .option('--as <user>', 'who checks', 'auditor')
    .action(load('verify'));
  audit
    .command('export')
    .description('print all that both services hold about a case, as JSON')
    .argument('<id>', "a CorrelationID, or a process instance's id")
    .option('--out <file>', 'write it to this file')
    .option('--as <user>', 'who exports it', 'auditor')
    .action(load('exportCase'));
  audit
    .command('check')
    .description("check the hashes and signatures of an export's entries, with no stack")
    .argument('<file>')
    .option('--keys <file>', "the services' public keys, in PEM")
    .action(load('check'));
}
