import { CountersignClient } from '@countersign/client';
import { useSignedIn } from '../session/signed-in.js';

/** Calls the typed client as the person who is signed in. */
export function useClient() {
  const { config, session } = useSignedIn();
  const urls = { payments: config.paymentsUrl, tasks: location.origin };
  return <Answer>(call: (client: CountersignClient) => Promise<Answer>) =>
    session.withToken((token) => call(new CountersignClient({ urls, token })));
}
