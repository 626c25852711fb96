import { Option, type Command } from 'commander';
import { run } from './run.js';

const AS_OF = "a day such as 2026-01-31, for its end in the bank's time zone, or a time with its offset";

export function addAccountCommands(program: Command): void {
  const account = program.command('account').description('open, inspect, freeze and close accounts');
  const add = (name: keyof typeof import('../commands/accounts/account.js'), description: string) =>
    account
      .command(name)
      .description(description)
      .option('--as <user>', 'who acts', 'operator')
      .action(run(() => import('../commands/accounts/account.js'), name));
  const addForOne: typeof add = (name, description) => add(name, description).argument('<account>');
  const addWithTerms: typeof add = (name, description) =>
    addForOne(name, description)
      .option('--overdraft <decimal>', 'how far below zero it may go')
      .option('--debitable-by <users>', 'who may pay from it, with commas between; "" for nobody', commaList);
  const addControl: typeof add = (name, description) =>
    addForOne(name, description).requiredOption('--reason <text>', 'for the record of changes');

  add('list', 'list those that the user may see').addOption(
    new Option('--status <status>').choices(['open', 'frozen', 'closed']),
  );
  addForOne('show', 'print its position and terms');
  addWithTerms('open', 'open one; safe to repeat')
    .requiredOption('--name <text>', "the holder's name")
    .requiredOption('--currency <code>', 'such as EUR');
  addWithTerms('set', 'change its overdraft limit, or who may pay from it');
  addForOne('deposit', 'pay money in')
    .requiredOption('--amount <decimal>', 'such as 12.50')
    .option('--id <id>', 'its CorrelationID, which makes a repeat safe; by default a new one');
  addControl('freeze', 'stop payments from and to it, also those in flight').option(
    '--allow-credits',
    'let money still come in',
  );
  addControl('unfreeze', 'lift a freeze');
  addControl('close', 'close an empty account');
  addControl('reopen', 'open a closed account again');
  addForOne('changes', 'print who changed it, and why');
  addForOne('balance', "print the ledger's balance").option('--as-of <date>', AS_OF);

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

  program
    .command('trial-balance')
    .description("print each account's debits and credits; exit 1 if their totals differ")
    .option('--as-of <date>', AS_OF)
    .option('--as <user>', 'who asks', 'auditor')
    .action(run(() => import('../commands/accounts/trial-balance.js')));
}

function commaList(text: string): string[] {
  return text.split(',').flatMap((item) => item.trim() || []);
}
