import { packageVersion } from '@countersign/runtime/light';
import { Command, InvalidArgumentError, Option } from 'commander';
import { addAccountCommands } from './accounts.js';
import { addComplianceCommands } from './compliance.js';
import { addFileCommands } from './files.js';
import { addModelCommands } from './models.js';
import { addOperationsCommands } from './operations.js';
import { addPaymentCommands } from './payments.js';
import { addStackCommands } from './stack.js';

/** The commands and their options. A command's code, in ../commands, is loaded only when it runs, so each starts quickly. */
export function createProgram(): Command {
  const program = new Command('countersign')
    .description('Moves money with Temporal sagas and BPMN approvals.')
    .version(packageVersion())
    .addOption(
      new Option('--data <dir>', "the stack's data folder")
        .env('COUNTERSIGN_DATA')
        .default('.countersign')
        .argParser(notEmpty),
    )
    .option('--json', 'print the result as JSON')
    .configureHelp({ showGlobalOptions: true });

  addStackCommands(program.commandsGroup('A stack:'));
  addPaymentCommands(program.commandsGroup('Payments:'));
  addFileCommands(program.commandsGroup('Files of payments:'));
  addAccountCommands(program.commandsGroup('Accounts:'));
  addComplianceCommands(program.commandsGroup('Compliance:'));
  addModelCommands(program.commandsGroup('Models:'));
  addOperationsCommands(program.commandsGroup('Operations:'));
  return program;
}

function notEmpty(text: string): string {
  if (text !== '') return text;
  throw new InvalidArgumentError('Expected the path of a folder.');
}
