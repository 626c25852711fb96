// The task service imports this file as it is, so it may import only types from the workspace.
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';
import type { Handler } from '@countersign/handlers';

const call: Handler = async ({ args }) => {
  const [port, step, id] = args as [number, string, string];
  const sent = request(`http://127.0.0.1:${port}/${step}/${id}`, { method: 'POST' }).end();
  const [response] = (await once(sent, 'response')) as [IncomingMessage];
  if (response.resume().statusCode !== 200) throw new Error(`${step} answered ${response.statusCode}.`);
};

export default { 'domains.call': call };
