import { QueryClientProvider } from '@tanstack/react-query';
import { useState, useSyncExternalStore } from 'react';
import { createBrowserRouter } from 'react-router';
import { RouterProvider } from 'react-router/dom';
import { createQueryClient } from '../api/query-client.js';
import type { Config } from '../config.js';
import type { Session } from '../session/session.js';
import { SignInPage } from '../session/sign-in-page.js';
import { SignedInContext } from '../session/signed-in.js';
import { ROUTES } from './routes.js';

/** A change of person always passes through the provider and a page load, so no cache outlives its owner. */
export function App({ config, session }: { config: Config; session: Session }) {
  const [queries] = useState(createQueryClient);
  const [router] = useState(() => createBrowserRouter(ROUTES));
  const state = useSyncExternalStore(session.subscribe, session.current);
  return (
    <QueryClientProvider client={queries}>
      {state.kind === 'signed-in' ? (
        <SignedInContext value={{ config, session, person: state.person }}>
          <RouterProvider router={router} />
        </SignedInContext>
      ) : (
        <SignInPage session={session} state={state} />
      )}
    </QueryClientProvider>
  );
}
