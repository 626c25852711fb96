import { DEFAULT_PORT_BASE, DEMO_ACCOUNTS } from '@countersign/local-stack';
import { Argument, Command, InvalidArgumentError, Option } from 'commander';
import { addAccountCommands } from './accounts.js';
import { addRiskCommands } from './risk.js';
import { run, wholeNumber } from './run.js';
import { addScreeningCommands } from './screening.js';
import { addUpkeepCommands } from './stack.js';

/** The commands and their options. A command's code is loaded only when it runs, so that each starts quickly. */
export function createProgram(): Command {
  const program = new Command('countersign')
    .description('Moves money with Temporal sagas and BPMN approvals.')
    .addOption(
      new Option('--data <dir>', "the stack's data folder")
        .env('COUNTERSIGN_DATA')
        .default('.countersign')
        .argParser(notEmpty),
    )
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true });

  program
    .command('up')
    .description('start a local stack, and run it until interrupted')
    .option('--port-base <n>', 'the first of twenty ports', wholeNumber, DEFAULT_PORT_BASE)
    .addOption(
      new Option('--seam <transport>', 'what joins the two services')
        .choices(['grpc', 'kafka'])
        .default('grpc'),
    )
    .action(run(() => import('../commands/stack/up.js')));

  program
    .command('status')
    .description("print the stack's addresses and processes; exit 0 only if all is ready")
    .option('--wait <seconds>', 'wait this long for it to become ready', wholeNumber, 0)
    .action(run(() => import('../commands/stack/status.js')));

  program
    .command('token')
    .description('print a bearer token for a demo user')
    .argument('<user>', 'such as client, officer-1 or operator')
    .action(run(() => import('../commands/stack/token.js')));

  program
    .command('demo')
    .description(
      'walk through a settled, an unwound and a reviewed payment, on a temporary stack if none is up',
    )
    .action(run(() => import('../commands/demo/demo.js')));

  program
    .command('pay')
    .description('send one payment; exit 1 if it is rejected, cancelled or blocked')
    .requiredOption('--from <account>', `the debtor's account, such as ${DEMO_ACCOUNTS.bakery.id}`)
    .requiredOption('--to <account>', "the creditor's account: one of ours, or an IBAN")
    .requiredOption('--name <text>', "the creditor's name")
    .requiredOption('--amount <decimal>', 'such as 12.50')
    .option('--currency <code>', "by default, that of the debtor's account")
    .option('--agent <bic>', "the creditor's bank")
    .option('--remittance <text>', 'what the payment is for')
    .option('--end-to-end-id <id>', 'your own reference')
    .option(
      '--deadline-ms <n>',
      'if it is not booked this long after it was accepted, it never will be',
      wholeNumber,
    )
    .option('--id <id>', 'its CorrelationID, which makes a repeat safe; by default a new one')
    .option('--as <user>', 'who sends it', 'client')
    .action(run(() => import('../commands/payments/pay.js')));

  program
    .command('import')
    .description(
      'pay a pain.001 or CSV file, and follow it; exit 1 if it is refused, or a payment is rejected',
    )
    .argument('<file>', '"-" for standard input')
    .option('--check', 'only read it and list its problems, with no stack')
    .option('--report <file>', 'write its pain.002 here; "-" for standard output')
    .option('--encoding <name>', 'such as windows-1252, for a CSV file that is not in UTF-8')
    .option('--reference <text>', 'for a CSV file: under a new reference, the same rows are paid again')
    .option('--as <user>', 'who sends it', 'client')
    .action(run(() => import('../commands/files/import.js')));

  addPaymentCommands(program);
  addAccountCommands(program);

  program
    .command('statement')
    .description("print an account's statement, as camt.053, CSV or JSON")
    .argument('<account>')
    .option('--from <day>', 'its first day, or a time with its offset; by default the first of the month')
    .option('--to <day>', 'its last day, or the time that it ends before; by default now')
    .addOption(
      new Option('--format <format>', 'by default camt.053, unless --out ends in .csv').choices([
        'camt.053',
        'csv',
      ]),
    )
    .option('--out <file>', 'write it there')
    .option('--as <user>', 'who asks', 'operator')
    .action(run(() => import('../commands/accounts/statement.js')));

  addRiskCommands(program);
  addScreeningCommands(program);

  program
    .command('file')
    .description('follow a file of payments that has been sent')
    .argument('<id>', 'the id that import printed')
    .option('--cancel', 'cancel each of its payments that has not ended')
    .option('--report <file>', 'write its pain.002 here; "-" for standard output')
    .option('--as <user>', 'who asks', 'client')
    .action(run(() => import('../commands/files/file.js')));

  program
    .command('pause')
    .description('let no saga begin, or go on from a review, until resumed; payments are still accepted')
    .requiredOption('--reason <text>', 'for whoever finds it paused')
    .option('--as <user>', 'who acts', 'operator')
    .action(run(async () => ({ default: (await import('../commands/operations/processing.js')).pause })));

  program
    .command('resume')
    .description('end a pause')
    .option('--as <user>', 'who acts', 'operator')
    .action(run(async () => ({ default: (await import('../commands/operations/processing.js')).resume })));

  program
    .command('reconcile')
    .description('check that the books are whole; otherwise name each break and exit 1')
    .action(run(() => import('../commands/operations/reconcile.js')));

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

  program
    .command('lint')
    .description("print each model's transactions and faults, with no stack; exit 1 on an error")
    .argument('<file...>', 'BPMN models, with any forms and decisions')
    .option('--strict', 'exit 1 on a warning too')
    .action(run(() => import('../commands/models/lint.js')));

  program
    .command('deploy')
    .description('deploy models and their forms, together')
    .argument('<file...>')
    .option('--note <text>', 'what changed and why, for whoever approves it')
    .option('--as <user>', 'who deploys them', 'modeller')
    .action(run(() => import('../commands/models/deploy.js')));

  program
    .command('approve')
    .description("let another person's deployment go live")
    .argument('<deployment>', 'the id that deploy printed')
    .argument('[dependency...]', 'unapproved deployments that it depends on, to approve with it')
    .option('--as <user>', 'who approves it', 'modeller-2')
    .action(run(() => import('../commands/models/approve.js')));

  program
    .command('refuse')
    .description('turn down a deployment that awaits approval')
    .argument('<deployment>')
    .requiredOption('--reason <text>', 'for its author and the audit trail')
    .option('--as <user>', 'who refuses it', 'modeller-2')
    .action(run(() => import('../commands/models/refuse.js')));

  program
    .command('events')
    .description('print each change of status as it happens, until interrupted')
    .option('--after <cursor>', 'begin after this event; 0 for all')
    .option('--as <user>', 'who watches', 'auditor')
    .action(run(() => import('../commands/payments/events.js')));

  program
    .command('alerts')
    .description("print each service's newest alerts from the seam")
    .action(run(() => import('../commands/operations/alerts.js')));

  addAuditCommands(program.command('audit').description('the audit trail'));
  addParkedCommands(program.command('parked').description('the seam messages that could not be handled'));

  addUpkeepCommands(program);

  return program;
}

function addPaymentCommands(program: Command): void {
  program
    .command('explain')
    .description('say where a payment is, what it waits for and what is safe to do')
    .argument('<id>', 'the CorrelationID of a payment, or of any other saga')
    .option('--as <user>', 'who asks; a client is never told why a payment is in review', 'operator')
    .action(run(() => import('../commands/payments/explain.js')));

  program
    .command('search')
    .description('list the payments that pass every filter, newest first')
    .option('--id <id>', 'its CorrelationID')
    .option('--end-to-end-id <id>', "the sender's reference")
    .option('--account <account>', "the debtor's or the creditor's")
    .option('--status <status>', 'such as settled or in_review')
    .option('--currency <code>', 'such as EUR')
    .option('--amount <decimal>', 'exactly this')
    .option('--min-amount <decimal>', 'at least this')
    .option('--max-amount <decimal>', 'at most this')
    .option('--from <date>', 'accepted on this day (UTC) or later; a time will also do')
    .option('--to <date>', 'accepted on this day or earlier, or before this time')
    .option('--file <id>', 'the file that it came in')
    .option('--limit <n>', 'up to 200', wholeNumber, 50)
    .option('--after <cursor>', 'go on from an earlier page')
    .option('--as <user>', 'who asks; a client finds only its own', 'operator')
    .action(run(() => import('../commands/payments/search.js')));

  program
    .command('cancel')
    .description('ask to cancel a payment, a return or a release; exit 1 if it is too late')
    .argument('<id>', 'its CorrelationID')
    .option('--as <user>', 'who asks', 'operator')
    .action(run(() => import('../commands/payments/cancel.js')));

  const followUp = (name: string, method: 'returnPayment' | 'releaseFunds') =>
    program
      .command(name)
      .argument('<payment>', "the payment's CorrelationID")
      .requiredOption('--note <text>', 'what the approvers should know')
      .option('--id <id>', 'its own CorrelationID, which makes a repeat safe; by default a new one')
      .option('--as <user>', 'who asks, and so may not approve', 'operator')
      .action(run(async () => ({ default: (await import('../commands/payments/follow-up.js'))[method] })));

  followUp('return', 'returnPayment')
    .description('ask two officers to approve sending a settled payment back')
    .requiredOption('--reason <code>', 'an ISO 20022 return reason, such as AM05 for a duplicate');
  followUp('release', 'releaseFunds')
    .description("ask two officers to approve freeing a payment's blocked funds")
    .addOption(
      new Option('--to <side>', "which of the payment's sides gets them")
        .choices(['creditor', 'debtor'])
        .makeOptionMandatory(),
    )
    .requiredOption('--authority <text>', 'the licence or the delisting that allows it');
}

function addAuditCommands(audit: Command): void {
  const load = (name: 'verify' | 'exportCase' | 'check') =>
    run(async () => ({ default: (await import('../commands/operations/audit.js'))[name] }));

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

function addParkedCommands(parked: Command): void {
  const add = (name: 'list' | 'show' | 'replay' | 'discard', description: string) =>
    parked
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .option('--as <user>', 'who acts', 'operator')
      .action(run(async () => ({ default: (await import('../commands/operations/parked.js'))[name] })));

  add('list', 'list them, with their causes').addOption(
    new Option('--state <state>').choices(['parked', 'replayed', 'discarded']).default('parked'),
  );
  add('show', 'print one whole, with what operators have done to it').argument('<id>');
  add('replay', 'handle one again, once its cause is mended').argument('<id>');
  add('discard', 'give one up for good')
    .argument('<id>')
    .requiredOption('--reason <text>', 'for the audit entry');
}

function notEmpty(text: string): string {
  if (text !== '') return text;
  throw new InvalidArgumentError('Expected the path of a folder.');
}
