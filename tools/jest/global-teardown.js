import { session, stopTestServers } from './global-setup.js';

export default async function finishTestRun() {
  await stopTestServers();
  const leftOut = session.leftOut.splice(0);
  const rule = '!'.repeat(80);
  if (leftOut.length > 0) console.error(['', rule, ...leftOut, rule].join('\n'));
}
