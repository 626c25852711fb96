import { wholeNumber } from '@countersign/runtime/light';
import { Option, type Command } from 'commander';
import { run } from './run.js';

const watchlist = (name: 'load' | 'list' | 'changes' | 'approve' | 'refuse') =>
  run(() => import('../commands/compliance/watchlist.js'), name);
const clearances = (name: 'list' | 'uses' | 'revoke') =>
  run(() => import('../commands/compliance/clearances.js'), name);

export function addComplianceCommands(program: Command): void {
  addRiskCommands(program);
  addWatchlistCommands(
    program.command('watchlist').description('the lists that payments are screened against'),
  );

  program
    .command('screen')
    .description("try a name against the watchlists, as a payment's creditor would be")
    .argument('<name...>')
    .option('--birth-date <yyyy-mm-dd>')
    .option('--address <text>')
    .option('--identifier <value...>', 'such as the number of a passport')
    .option('--as <user>', 'who asks', 'officer-1')
    .action(run(() => import('../commands/compliance/screen.js')));

  addClearanceCommands(program.command('clearances').description('the cleared hits that are remembered'));

  program
    .command('hits')
    .description('print the hits that were blocked or rejected, as CSV')
    .option('--from <day>', 'the first day of decision, such as 2026-01-31')
    .option('--to <day>', 'the last')
    .addOption(new Option('--decision <decision>').choices(['block', 'reject']))
    .option('--as <user>', 'who asks', 'officer-1')
    .action(run(() => import('../commands/compliance/hits.js')));
}

function addRiskCommands(program: Command): void {
  const rules = program
    .command('risk-rules')
    .description('read and change the limits that payments must meet');
  const add = (name: keyof typeof import('../commands/compliance/risk-rules.js'), description: string) =>
    rules
      .command(name, { isDefault: name === 'show' })
      .description(description)
      .option('--as <user>', 'who acts', 'operator')
      .action(run(() => import('../commands/compliance/risk-rules.js'), name));

  add('show', 'print the rules in force, or an earlier version').argument('[version]');
  add('set', 'put the rules of a file in force, in place of all others')
    .argument('<file>', 'what "show --json" printed, edited; "-" for standard input')
    .option('--comment <text>', 'why, for the list of versions');
  add('history', 'list every version, with who set it and why');
}

function addWatchlistCommands(parent: Command): void {
  parent
    .command('import')
    .description("load OFAC's SDN files, the UN's list or your own; exit 1 unless each comes into force")
    .argument('<file...>')
    .option('--source <name>', 'the list to replace; for your own, by default the name of its file')
    .option('--as <user>', 'who imports it', 'operator')
    .action(watchlist('load'));
  parent
    .command('list', { isDefault: true })
    .description("print the lists in force and those that wait, or one list's versions")
    .option('--source <name>')
    .option('--as <user>', 'who asks', 'operator')
    .action(watchlist('list'));

  const ofVersion = (name: 'changes' | 'approve' | 'refuse', description: string) =>
    parent
      .command(name)
      .description(description)
      .argument('<source>')
      .argument('<version>', 'its number', wholeNumber)
      .option('--as <user>', 'who acts', 'supervisor')
      .action(watchlist(name));
  ofVersion('changes', 'print the entries that a version removes, changes and adds');
  ofVersion('approve', 'put a version that waits into force').requiredOption('--reason <text>');
  ofVersion('refuse', 'turn a version that waits down').requiredOption('--reason <text>');
}

function addClearanceCommands(parent: Command): void {
  const add = (name: 'list' | 'uses' | 'revoke', description: string) =>
    parent
      .command(name, { isDefault: name === 'list' })
      .description(description)
      .option('--as <user>', 'who acts', 'officer-1')
      .action(clearances(name));
  add('list', 'list them, newest first')
    .option('--customer <account>', "the debtor's account")
    .addOption(new Option('--state <state>').choices(['active', 'expired', 'revoked']));
  add('uses', 'list the payments that one has let pass').argument('<id>');
  add('revoke', 'have such payments reviewed again').argument('<id>').requiredOption('--reason <text>');
}
