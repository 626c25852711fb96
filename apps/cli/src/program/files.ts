import { type Command } from 'commander';
import { run } from './run.js';

export function addFileCommands(program: Command): void {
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

  program
    .command('file')
    .description('follow a file of payments that has been sent')
    .argument('<id>', 'the id that import printed')
    .option('--cancel', 'cancel each of its payments that has not ended')
    .option('--report <file>', 'write its pain.002 here; "-" for standard output')
    .option('--as <user>', 'who asks', 'client')
    .action(run(() => import('../commands/files/file.js')));
}
