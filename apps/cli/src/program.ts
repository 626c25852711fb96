import { DEFAULT_PORT_BASE } from '@countersign/local-stack';
import { Command, InvalidArgumentError, Option } from 'commander';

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
    .action(run(() => import('./commands/up.js')));

  program
    .command('status')
    .description("print the stack's addresses and processes; exit 0 only if all is ready")
    .option('--wait <seconds>', 'wait this long for it to become ready', wholeNumber, 0)
    .action(run(() => import('./commands/status.js')));

  program
    .command('token')
    .description('print a bearer token for a demo user')
    .argument('<user>', 'such as client, officer-1 or operator')
    .action(run(() => import('./commands/token.js')));

  return program;
}

/** Calls the module's default export with the options, the program's among them, and then the arguments. */
function run(load: () => Promise<{ default: (options: never, ...args: never[]) => Promise<void> }>) {
  return async function (this: Command): Promise<void> {
    const { default: command } = await load();
    await command(this.optsWithGlobals<never>(), ...(this.processedArgs as never[]));
  };
}

function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}

function notEmpty(text: string): string {
  if (text !== '') return text;
  throw new InvalidArgumentError('Expected the path of a folder.');
}
