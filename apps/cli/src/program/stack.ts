import type { Command } from 'commander';
import { run } from './run.js';

export function addUpkeepCommands(program: Command): void {
  program
    .command('backup')
    .description("write a local stack's database and keys to a new folder, whether or not it is up")
    .argument('<folder>')
    .action(run(async () => ({ default: (await import('../commands/stack/backup.js')).backup })));

  program
    .command('restore')
    .description('make a new data folder, the one that --data names, from a backup')
    .argument('<folder>', 'what backup wrote')
    .action(run(async () => ({ default: (await import('../commands/stack/backup.js')).restore })));

  program
    .command('keys')
    .description('make the keys that deployed services sign with; those that exist are kept')
    .argument('<folder>', 'gets a folder for each service')
    .action(run(() => import('../commands/stack/keys.js')));
}
