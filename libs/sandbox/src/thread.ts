import type * as Threads from 'node:worker_threads';
import type * as QuickJs from 'quickjs-emscripten-core';

export interface Setup {
  core: string;
  variant: string;
  memoryMb: number;
  answers: Threads.MessagePort;
  answered: Int32Array;
}

export interface Job {
  source: string;
  prelude: string;
  globals: string;
}

export type Report =
  | { type: 'started' }
  | { type: 'call'; call: string }
  /** Unless it is `clean`, the thread must not be used again. */
  | {
      type: 'ended';
      clean: boolean;
      value: string;
      kept?: [string, string][];
      error?: { message: string; code?: string };
    };

/** The whole of a sandbox thread. It is sent there as text, so it may use nothing else of this module. */
export async function serveScripts(load: (name: string) => unknown): Promise<void> {
  const threads = load('node:worker_threads') as typeof Threads;
  const { core, variant, memoryMb, answers, answered } = threads.workerData as Setup;
  const { newQuickJSWASMModuleFromVariant, newVariant } = load(core) as typeof QuickJs;
  const build = (load(variant) as { default: QuickJs.QuickJSSyncVariant }).default;
  const { Memory } = Reflect.get(globalThis, 'WebAssembly') as { Memory: new (pages: object) => never };
  // The bound is on the WebAssembly memory itself, in pages of 64 kB, which no allocation can get round.
  const wasmMemory = new Memory({ initial: 256, maximum: memoryMb * 16 });
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(build, { wasmMemory }));
  const report = (message: Report) => threads.parentPort?.postMessage(message);
  const MAX_CHARACTERS = 4_000_000;
  const OUT_OF_MEMORY = `A script may use ${memoryMb} MB of memory.`;

  /** Runs inside QuickJS, and gives JSON. */
  const HARNESS = `(function (host, globals, prelude, source) {
    const { parse, stringify } = JSON, run = eval, { values, methods, keeps } = parse(globals);
    for (const [name, member] of methods) values[name][member] = (...args) => {
      const { value, error } = parse(host(stringify([name, member, args])));
      if (error !== undefined) throw new Error(error);
      return value;
    };
    for (const name in values) Reflect.set(globalThis, name, values[name]);
    run(prelude);
    const globalsNow = () => (keeps ? Object.entries(globalThis).map(([name, value]) => [name, stringify(value)]) : []);
    const before = new Map(globalsNow());
    try {
      const value = run(source);
      if (value instanceof Promise) throw new Error('A script is synchronous, and cannot give a promise.');
      const kept = globalsNow().filter(([name, text]) => text !== undefined && text !== before.get(name));
      return stringify({ value: stringify(value) ?? 'null', kept });
    } catch (error) {
      const code = typeof error?.code === 'string' ? error.code : undefined;
      const message = String(error?.message ?? error ?? 'out of memory').slice(0, 2000);
      return stringify({ error: { message, code, stack: String(error?.stack ?? '').slice(0, 2000) } });
    }
  })`;

  function ask(call: string): string {
    if (call.length > MAX_CHARACTERS) throw new Error(`A call may pass ${MAX_CHARACTERS} characters.`);
    Atomics.store(answered, 0, 0);
    report({ type: 'call', call });
    while (Atomics.load(answered, 0) === 0) Atomics.wait(answered, 0, 0);
    return threads.receiveMessageOnPort(answers)?.message as string;
  }

  function evaluate({ globals, prelude, source }: Job): string {
    const vm = quickJs.newContext();
    vm.runtime.setMaxStackSize(256 * 1024);
    const host = vm.newFunction('host', (call) => vm.newString(ask(vm.getString(call))));
    const args = [host, ...[globals, prelude, source].map((text) => vm.newString(text))];
    const harness = vm.unwrapResult(vm.evalCode(HARNESS));
    const result = vm.unwrapResult(vm.callFunction(harness, vm.undefined, args));
    const text = vm.getString(result);
    for (const handle of [result, harness, ...args, vm]) handle.dispose();
    if (text.length > MAX_CHARACTERS) throw new Error(`A script may give ${MAX_CHARACTERS} characters.`);
    return text;
  }

  /** QuickJS says where it failed only in the stack, and never what it was that is not a function. */
  function located(message: string, stack: string, source: string): string {
    const [, line, column] = /<input>:(\d+):(\d+)/.exec(stack) ?? [];
    if (!line) return message;
    const text = source.split('\n')[Number(line) - 1] ?? '';
    const before = text.slice(0, Number(column) - 1).slice(-200);
    const callee = message === 'not a function' ? /[\w$.]+$/.exec(before)?.[0] : undefined;
    return `${callee ? `${callee} is ` : ''}${message} (line ${line} of the script)`;
  }

  threads.parentPort?.on('message', (job: Job) => {
    report({ type: 'started' });
    let ended: {
      value?: string;
      kept?: [string, string][];
      error?: { message: string; code?: string; stack?: string };
    };
    let clean = true;
    try {
      ended = JSON.parse(evaluate(job)) as typeof ended;
    } catch (error) {
      ended = { error: { message: (error as Error).message || 'out of memory' } };
      clean = false;
    }
    const exhausted = /out of memory|^null$/.test(ended.error?.message ?? '');
    const { message, code, stack = '' } = ended.error ?? {};
    const said = exhausted ? OUT_OF_MEMORY : code ? message : message && located(message, stack, job.source);
    const error = said === undefined ? undefined : { message: said, code };
    report({
      type: 'ended',
      clean: clean && !exhausted,
      value: ended.value ?? 'null',
      kept: ended.kept,
      error,
    });
  });
}
