import type { Command } from 'commander';

type Handler = (options: never, ...args: never[]) => Promise<void>;

/** Calls a module's export with the options, the program's among them, and then the arguments. */
export function run<Name extends string = 'default'>(
  load: () => Promise<Record<NoInfer<Name>, Handler>>,
  exported = 'default' as Name,
) {
  return async function (this: Command): Promise<void> {
    const command = (await load())[exported];
    const named = ['as', 'data'].filter((name) =>
      ['cli', 'env'].includes(this.getOptionValueSourceWithGlobals(name) ?? ''),
    );
    await command({ ...this.optsWithGlobals<object>(), named } as never, ...(this.processedArgs as never[]));
  };
}
