import { DEFAULT_PORT_BASE } from '@countersign/local-stack';
import { wholeNumber } from '@countersign/runtime/light';
import { Option, type Command } from 'commander';
import { run } from './run.js';

export function addStackCommands(program: Command): void {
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
    .command('backup')
    .description("write a local stack's database and keys to a new folder, whether or not it is up")
    .argument('<folder>')
    .action(run(() => import('../commands/stack/backup.js'), 'backup'));

  program
    .command('restore')
    .description('make a new data folder, the one that --data names, from a backup')
    .argument('<folder>', 'what backup wrote')
    .action(run(() => import('../commands/stack/backup.js'), 'restore'));

  program
    .command('keys')
    .description('make the keys that deployed services sign with; those that exist are kept')
    .argument('<folder>', 'gets a folder for each service')
    .action(run(() => import('../commands/stack/keys.js')));
}
