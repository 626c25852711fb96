import { type Command } from 'commander';
import { run } from './run.js';

export function addModelCommands(program: Command): void {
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
}
