import { spawn, type ChildProcess } from 'node:child_process';

/** Short, because a service cannot drain while its database is being stopped too. */
export const ORPHAN_TIMEOUT_S = 5;

const SCRIPT = `
read dismissed && exit
kill -s "$2" "$1"
tenths=${ORPHAN_TIMEOUT_S * 10}
while kill -0 "$1"; do
  [ $((tenths -= 1)) -gt 0 ] || { kill -s KILL "$1"; exit; }
  sleep 0.1
done`;

/**
 * Stops a child if this process dies without doing so, even by SIGKILL. A shell waits on a pipe that the kernel
 * closes when we die. So nobody ever has to signal a process id read from a file, which may have been reused.
 */
export function stopWithParent(child: ChildProcess, signal: NodeJS.Signals): void {
  const watchdog = spawn(
    '/bin/sh',
    ['-c', SCRIPT, 'watchdog', String(child.pid), signal.slice('SIG'.length)],
    {
      stdio: ['pipe', 'ignore', 'ignore'],
      detached: true,
    },
  );
  // A watchdog that someone has killed needs no dismissing.
  watchdog.stdin.on('error', () => undefined);
  child.once('exit', () => watchdog.stdin.end('\n'));
}
