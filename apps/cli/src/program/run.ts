import { InvalidArgumentError, type Command } from 'commander';

/** Calls the module's default export with the options, the program's among them, and then the arguments. */
export function run(load: () => Promise<{ default: (options: never, ...args: never[]) => Promise<void> }>) {
  return async function (this: Command): Promise<void> {
    const { default: command } = await load();
    const named = ['as', 'data'].filter((name) =>
      ['cli', 'env'].includes(this.getOptionValueSourceWithGlobals(name) ?? ''),
    );
    await command({ ...this.optsWithGlobals<object>(), named } as never, ...(this.processedArgs as never[]));
  };
}

export function wholeNumber(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Expected a whole number.');
}
