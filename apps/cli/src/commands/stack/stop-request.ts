const LAUNCHER_CHECK_MS = 500;

/**
 * Aborts on SIGINT or SIGTERM. It also aborts when `npx` or `npm start` is gone: npx passes a signal only to the
 * shell that it ran us from, which ends without passing it on.
 */
export function stopRequest(): AbortSignal {
  const request = new AbortController();
  const stop = () => request.abort(new Error('Stopped on request.'));
  // Ctrl-C arrives both from the terminal and through npm, so a second signal means nothing more than the first.
  process.on('SIGINT', stop).on('SIGTERM', stop);

  const { npm_lifecycle_event: event, npm_lifecycle_script: script = '' } = process.env;
  if ((event === 'npx' && script.includes('countersign')) || script.includes('tools/start.js')) {
    const launcher = process.ppid;
    setInterval(() => process.ppid === launcher || stop(), LAUNCHER_CHECK_MS).unref();
  }
  return request.signal;
}
