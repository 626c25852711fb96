import type { Command } from 'commander';
import { run } from './run.js';

export function addRiskCommands(program: Command): void {
  const rules = program
    .command('risk-rules')
    .description('read and change the limits that payments must meet');
  const add = (name: keyof typeof import('../commands/compliance/risk-rules.js'), description: string) =>
    rules
      .command(name, { isDefault: name === 'show' })
      .description(description)
      .option('--as <user>', 'who acts', 'operator')
      .action(run(async () => ({ default: (await import('../commands/compliance/risk-rules.js'))[name] })));

  add('show', 'print the rules in force, or an earlier version').argument('[version]');
  add('set', 'put the rules of a file in force, in place of all others')
    .argument('<file>', 'what "show --json" printed, edited; "-" for standard input')
    .option('--comment <text>', 'why, for the list of versions');
  add('history', 'list every version, with who set it and why');
}
