/** What a shell reports of a program that SIGPIPE ended, which Node.js ignores. */
const BROKEN_PIPE = 141;

const gone = new AbortController();

/** Aborts when whoever read standard output has had enough, as `head` does. */
export const readerGone = gone.signal;

/** Makes that no error. The command is not cut short, since it may be halfway through a payment or have a stack to stop. */
export function tolerateClosedOutput(): void {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    gone.abort(error);
    if (error.code !== 'EPIPE') console.error(`error: Could not write the output: ${error.message}`);
    process.exitCode ??= error.code === 'EPIPE' ? BROKEN_PIPE : 1;
  });
}
